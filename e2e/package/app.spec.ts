import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { chromium, expect, test } from '@playwright/test'
import { installedElectron } from '../../bin/runtimes.js'
import { root } from '../../scripts/processes.ts'
import { electronFlags } from '../../scripts/setup/electron.ts'
import { manifests } from '../../shared/providers/index.ts'
import { drive, runCommand } from '../app/driver.ts'
import { appEnvironment } from '../app/launch.ts'
import { mainJobOnSandbox } from '../app/main-job.ts'
import { tempFolder } from '../support/temp-folder.ts'

const folder = tempFolder()
const built = (pattern: string) => globSync(join(root, 'release', pattern))[0]

test.beforeAll(() => {
  execFileSync(process.execPath, ['scripts/run.js', 'package'], { cwd: root, stdio: 'inherit' })
})
test.afterAll(folder.remove)

/** The fuses shut out Playwright's own launcher, so the page is reached through Chromium's debugging port. */
async function runMainJob(executable: string, home: string) {
  const app = spawn(executable, [...electronFlags, '--remote-debugging-port=0'], {
    cwd: folder.path,
    env: appEnvironment(join(folder.path, home)),
    stdio: ['ignore', 'inherit', 'pipe'],
  })
  const exited = once(app, 'exit')
  try {
    const endpoint = await new Promise<string>((resolve, reject) => {
      createInterface(app.stderr).on(
        'line',
        (line) => line.includes('ws://') && resolve(line.slice(line.indexOf('ws://'))),
      )
      void exited.then(() => reject(new Error('The app ended before it opened a window.')))
    })
    const [context] = (await chromium.connectOverCDP(endpoint)).contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    page.setDefaultTimeout(30_000)
    await mainJobOnSandbox(drive(page))
    expect(await runCommand(page, 'app.status', {})).toMatchObject({ value: { keychain: true } })
  } finally {
    app.kill()
    await exited
  }
}

test('the tarball runs the main job, with its fuses set', async () => {
  execFileSync('tar', ['-xzf', built('*.tar.gz'), '-C', folder.path])
  const [executable] = globSync(join(folder.path, 'queuelens-*/queuelens-app'))

  expect(await getCurrentFuseWire(executable)).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.ENABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
    [FuseV1Options.EnableCookieEncryption]: FuseState.ENABLE,
  })
  await runMainJob(executable, 'tarball-home')
})

test('every lazily loaded provider and decoder finds its libraries in the archive', () => {
  const unpacked = join(folder.path, 'archive')
  mkdirSync(unpacked)
  execFileSync('tar', ['-xzf', built('*.tar.gz'), '-C', unpacked, '--strip-components=1'])
  const dist = join(unpacked, 'resources/app.asar/dist')
  // The window's services need Electron itself, and the main job has covered them.
  const script = `
    const chunks = fs.readdirSync(process.argv[1]).filter((name) => /^(?!services|chunk).+-[A-Z0-9]{8}\\.js$/.test(name))
    Promise.all(chunks.map((name) => import(path.join(process.argv[1], name)))).then(() => console.log(chunks.length))`
  const loaded = execFileSync(installedElectron(), ['-e', script, dist], { env: { ELECTRON_RUN_AS_NODE: '1' } })
  expect(Number(loaded)).toBeGreaterThanOrEqual(manifests.length)
})

test('the .deb installs and runs the main job', async () => {
  // apt checks the dependencies against this system; dpkg then installs under a root of the test's own.
  execFileSync('apt-get', ['install', '--simulate', built('*.deb')])
  const system = join(folder.path, 'system')
  mkdirSync(join(system, 'var/lib/dpkg'), { recursive: true })
  const options = [`--root=${system}`, `--log=${system}/dpkg.log`, '--force-depends,not-root,bad-path']
  execFileSync('dpkg', [...options, '--install', built('*.deb')], { stdio: 'pipe' })

  expect(statSync(join(system, 'opt/Queuelens/chrome-sandbox')).mode & 0o7777).toBe(0o4755)
  await runMainJob(join(system, 'usr/bin/queuelens-app'), 'deb-home')
})
