import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './processes.ts'
import { ensureDebianPackages, TEST_DESKTOP } from './setup/debian.ts'
import { ensureDependencies, ensureKeytar, refuseLinkedInstall } from './setup/dependencies.ts'
import { electronFlags, ensureElectron } from './setup/electron.ts'

// Whatever needs node_modules is imported late, since a fresh clone has none.
const builder = () => import('./build.ts')

const tasks: Record<string, (args: string[]) => Promise<void>> = {
  async start(args) {
    ensureKeytar()
    if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
      console.error('There is no display to open a window on, so here is the same job in the terminal.\n')
      await (await builder()).buildCli()
      return handOver(process.execPath, ['bin/queuelens.js', 'demo'])
    }
    const electron = ensureElectron()
    await (await builder()).buildAll()
    delete process.env.ELECTRON_RUN_AS_NODE
    return handOver(electron, [...electronFlags, root, ...args])
  },

  async build(args) {
    ensureKeytar()
    const { buildAll, buildCli } = await builder()
    await (args.includes('cli') ? buildCli() : buildAll())
  },

  /** npm runs this when it packs the CLI or installs it from git. */
  prepare: async () => (await builder()).buildCli(),

  async lint() {
    const { runStaticChecks } = await import('./checks.ts')
    if (runStaticChecks().failed > 0) process.exitCode = 1
  },

  docs: (args) => handOver(process.execPath, ['scripts/docs.ts', ...args]),
  test: (args) => onTestDesktop('scripts/test.ts', args),
  bench: (args) => onTestDesktop('bench/run.ts', args),
  screenshots: (args) => onTestDesktop('scripts/screenshots.ts', args),

  async package(args) {
    ensureKeytar()
    // Chunks of earlier builds must not be shipped.
    rmSync(join(root, 'dist'), { recursive: true, force: true })
    await (await builder()).buildAll()
    return handOver(process.execPath, ['scripts/package.ts', ...args])
  },
}

async function onTestDesktop(script: string, args: string[]): Promise<void> {
  ensureDebianPackages(TEST_DESKTOP)
  ensureKeytar()
  ensureElectron()
  await (await builder()).buildAll()
  const command = [script, ...args]
  return process.platform === 'linux'
    ? handOver(join(root, 'scripts/with-desktop.sh'), [process.execPath, ...command])
    : handOver(process.execPath, command)
}

async function handOver(command: string, args: string[]): Promise<void> {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit' })
  process.on('SIGTERM', () => child.kill())
  const [code] = await once(child, 'exit')
  process.exitCode = code ?? 1
}

const [name = '', ...args] = process.argv.slice(2)
try {
  const task = tasks[name]
  if (!task) throw new Error(`Choose a task: ${Object.keys(tasks).join(', ')}.`)
  if (name === 'prepare') refuseLinkedInstall()
  ensureDependencies()
  await task(args)
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
