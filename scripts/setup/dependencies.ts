import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, root } from '../processes.ts'
import { ensureDebianPackages, KEYTAR_BUILD } from './debian.ts'

const readJson = (path: string) => JSON.parse(readFileSync(join(root, path), 'utf8'))

/** Install scripts stay off: Electron's would fail the whole install wherever its download is out of reach. */
export function ensureDependencies(): void {
  if (isInstalled()) return
  const verb = existsSync(join(root, 'node_modules')) ? 'install' : 'ci'
  if (!npm([verb, '--ignore-scripts', '--include=dev', '--include=optional'])) {
    throw new Error('The dependencies could not be installed. Check the network and run the command again.')
  }
}

function isInstalled(): boolean {
  const { packages } = readJson('package-lock.json')
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const folder = `node_modules/${name}`
    return existsSync(join(root, folder)) && readJson(`${folder}/package.json`).version === packages[folder].version
  })
}

export function ensureKeytar(): void {
  const isBuilt = () => existsSync(join(root, 'node_modules/keytar/build/Release/keytar.node'))
  if (isBuilt()) return
  ensureDebianPackages(KEYTAR_BUILD)
  npm(['rebuild', 'keytar', '--ignore-scripts=false'])
  if (!isBuilt()) console.error('keytar could not be built, so secrets will last only until Queuelens quits.')
}
