import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { generatedPages } from '../scripts/docs/pages.ts'

test('the generated tables are current; "npm run docs" makes them so', () => {
  const pages = generatedPages()
  expect(pages.length).toBeGreaterThan(0)
  for (const [path, text] of pages) expect(readFileSync(path, 'utf8')).toBe(text)
})

test('every link between the pages leads somewhere', () => {
  const root = join(import.meta.dirname, '..')
  const links = globSync(['*.md', 'docs/**/*.md'], { cwd: root }).flatMap((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  )
  expect(links.length).toBeGreaterThan(0)
  expect(links.filter((link) => !existsSync(join(root, link)))).toEqual([])
})
