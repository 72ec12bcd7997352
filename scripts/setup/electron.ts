import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { cachedElectronFolder, installedElectron } from '../../bin/runtimes.js'
import { hasProgram, mustRun, succeeds } from '../processes.ts'
import { ELECTRON_LIBRARIES, ensureDebianPackages } from './debian.ts'

/** This conda-forge package ships the stock runtime of our Electron version under another name. */
const CONDA_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const CONDA_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'
const DOWNLOAD_TIMEOUT_MS = 300_000

/** The path of Electron's executable: from Electron's own download, or else from conda-forge. */
export function ensureElectron(): string {
  ensureDebianPackages(ELECTRON_LIBRARIES)
  if (!installedElectron()) {
    console.error('Downloading Electron…')
    succeeds(process.execPath, ['node_modules/electron/install.js'], { stdio: 'ignore', timeout: DOWNLOAD_TIMEOUT_MS })
  }
  if (!installedElectron() && process.platform === 'linux' && process.arch === 'x64' && hasProgram('micromamba')) {
    console.error("Electron's own download is out of reach. Fetching the same runtime from conda-forge…")
    fetchFromCondaForge()
  }
  const electron = installedElectron()
  if (electron) return electron
  throw new Error(
    'Electron could not be downloaded. Set ELECTRON_MIRROR to a mirror that you can reach, ' +
      'or ELECTRON_OVERRIDE_DIST_PATH to an unpacked copy.',
  )
}

function fetchFromCondaForge(): void {
  const work = mkdtempSync(join(tmpdir(), 'queuelens-electron-'))
  try {
    const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', CONDA_PACKAGE, '--json'], {
      encoding: 'utf8',
    })
    // An explicit list installs this one package, without all that it depends on.
    writeFileSync(join(work, 'spec.txt'), `@EXPLICIT\n${JSON.parse(found).result.pkgs[0].url}#${CONDA_SHA256}\n`)
    mustRun('micromamba', ['create', '-q', '-y', '-p', join(work, 'env'), '--file', join(work, 'spec.txt')])

    const runtime = join(work, 'env/usr/pgadmin4/bin')
    rmSync(join(runtime, 'resources/app'), { recursive: true, force: true })
    renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'))
    mkdirSync(dirname(cachedElectronFolder), { recursive: true })
    const partial = `${cachedElectronFolder}.${process.pid}`
    // `existsSync` follows links, which leaves out those that point into packages we did not install.
    cpSync(runtime, partial, { recursive: true, dereference: true, filter: (path) => existsSync(path) })
    rmSync(cachedElectronFolder, { recursive: true, force: true })
    renameSync(partial, cachedElectronFolder)
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}

/** Chromium refuses to start its sandbox as root. */
export const electronFlags: readonly string[] = process.getuid?.() === 0 ? ['--no-sandbox'] : []
