import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { delimiter, dirname } from 'node:path'
import { isatty } from 'node:tty'

/**
 * Runs this command again on another Node, with the same streams, signals and exit code.
 * @param {string} node
 * @param {Record<string, string>} env
 */
export function relaunch(node, env) {
  const child = spawn(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, ...env, PATH: `${dirname(node)}${delimiter}${process.env.PATH ?? ''}` },
  })
  for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  // A terminal sends Ctrl+C to both processes, and a second SIGINT would cut the child's clean-up short.
  const inTerminal = [0, 1, 2].some(isatty)
  process.on('SIGINT', () => inTerminal || child.kill('SIGINT'))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}
