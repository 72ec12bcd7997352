import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

export const cacheFolder = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')

/** Where set-up keeps the Electron runtime from conda-forge. */
export const cachedElectronFolder = join(
  cacheFolder,
  `electron-${manifest.devDependencies.electron}-${process.platform}-${process.arch}`,
)

const executables = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }

/** @returns {string | undefined} the path of Electron's executable */
export function installedElectron() {
  return [process.env.ELECTRON_OVERRIDE_DIST_PATH, join(root, 'node_modules/electron/dist'), cachedElectronFolder]
    .filter(Boolean)
    .map((folder) => join(folder, executables[process.platform] ?? 'electron'))
    .find((path) => existsSync(path))
}
