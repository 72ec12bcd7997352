import { type SpawnSyncOptions, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const root = dirname(import.meta.dirname)

export function succeeds(command: string, args: readonly string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options }).status === 0
}

export function mustRun(command: string, args: readonly string[], options?: SpawnSyncOptions): void {
  if (!succeeds(command, args, options)) throw new Error(`This failed: ${command} ${args.join(' ')}`)
}

export function hasProgram(name: string): boolean {
  return !spawnSync(name, ['--version'], { stdio: 'ignore' }).error
}

/** The script behind a package's command, so that it runs on this Node and not on the first in PATH. */
export function binOf(packageName: string, command: string): string {
  const folder = join(root, 'node_modules', packageName)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  return join(folder, typeof bin === 'string' ? bin : bin[command])
}

/** Runs npm on this checkout, even as part of a global install, whose settings would otherwise be inherited. */
export function npm(args: readonly string[]): boolean {
  const local = [...args, '--global=false', '--location=project', `--prefix=${root}`, '--dry-run=false']
  const script = process.env.npm_execpath
  // Its output goes to stderr, since `npm pack` prints the tarball's name on stdout.
  const options: SpawnSyncOptions = { stdio: ['ignore', 2, 2] }
  return script ? succeeds(process.execPath, [script, ...local], options) : succeeds('npm', local, options)
}
