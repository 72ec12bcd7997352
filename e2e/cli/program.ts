import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { testFolder } from '../support/test-folder.ts'

export const BIN = join(import.meta.dirname, '../../bin/queuelens.js')

/** The built CLI, with a home folder of its own. */
export function program(extraEnv = {}) {
  const home = testFolder()
  const env = { ...process.env, QUEUELENS_HOME: home, NO_COLOR: '1', ...extraEnv }

  function start(args: string[], { input = '', env: overrides = {} } = {}) {
    const child = spawn(process.execPath, [BIN, ...args], { env: { ...env, ...overrides }, cwd: home })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    child.stdin.on('error', () => undefined).end(input)
    onTestFinished(() => void child.kill('SIGKILL'))
    const ended = once(child, 'close').then(([code]) => ({
      ...output,
      code,
      values: () =>
        output.stdout
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line)),
    }))
    return { child, output, ended }
  }
  return { home, env, start, run: (args: string[], options = {}) => start(args, options).ended }
}
