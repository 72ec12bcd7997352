import { join } from 'node:path'
import { expect, test } from 'vitest'
import { assetPath, isOwnUrl } from './origin.ts'

test.each(['https://queuelens/', 'app://queuelens.example/', 'app://queuelens@other/', 'about:blank', ''])(
  '"%s" is not our page',
  (address) => expect(isOwnUrl(address)).toBe(false),
)

test('no address leads out of the asset folder', () => {
  const folder = join(import.meta.dirname, 'assets')
  expect(assetPath(folder, 'app://queuelens/../%2e%2e/main.js')).toBe(join(folder, 'main.js'))
  expect(assetPath(folder, 'file:///main.js')).toBeUndefined()
})
