import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { isNewEnough } from '../../bin/launcher.js'
import { root } from '../../scripts/processes.ts'
import { tempFolder } from '../support/temp-folder.ts'

// The real launcher, in front of a small program that shows what reached it.
const { path: installed, remove } = tempFolder('launcher')
afterAll(remove)
for (const name of ['bin', 'package.json']) cpSync(join(root, name), join(installed, name), { recursive: true })
mkdirSync(join(installed, 'dist'))
writeFileSync(
  join(installed, 'dist/cli.js'),
  `process.emitWarning('new and shiny', 'ExperimentalWarning')
   for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => { console.log(signal); process.exit(7) })
   console.log(process.versions.node, process.argv[2])
   process.exitCode = 3
   if (process.argv[2] === 'wait') setTimeout(() => {}, 60_000)
   else process.stdin.pipe(process.stdout)`,
)

// Only the first process takes itself for Node 20, so this runs wherever the tests do.
const asNode20 = ['--import', `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})`]
const command = [...asNode20, join(installed, 'bin/queuelens.js')]
const withNewerNode = { env: { PATH: dirname(process.execPath), XDG_CACHE_HOME: installed } }

test('knows which versions will do', () => {
  expect(['20.30.0', '22.21.9', '22.22.0', '24.0.0', ''].map(isNewEnough)).toEqual([false, false, true, true, false])
})

test('passes arguments, stdin and the exit code through a newer Node, without experimental warnings', () => {
  const result = spawnSync(process.execPath, [...command, 'a b'], {
    ...withNewerNode,
    input: 'piped',
    encoding: 'utf8',
  })
  expect(result).toMatchObject({ status: 3, stdout: `${process.versions.node} a b\npiped`, stderr: '' })
})

test.each([
  ['SIGINT', 'SIGINT'],
  ['SIGTERM', 'SIGTERM'],
  ['SIGKILL', 'SIGTERM'],
] as const)('%s to the launcher reaches the program as %s', async (sent, received) => {
  const launcher = spawn(process.execPath, [...command, 'wait'], withNewerNode)
  await once(launcher.stdout, 'data')
  launcher.kill(sent)
  expect(String(await once(launcher.stdout, 'data'))).toBe(`${received}\n`)
})

test('says which Node to install when it finds none', () => {
  const { status, stderr } = spawnSync(process.execPath, command, {
    env: { PATH: '', XDG_CACHE_HOME: installed },
    encoding: 'utf8',
  })
  expect([status, stderr]).toEqual([1, expect.stringContaining('Install Node 24')])
})
