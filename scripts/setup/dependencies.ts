import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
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

/** In a global install from git, npm links its temporary clone into place and then deletes it, unless told to copy. */
export function refuseLinkedInstall(): void {
  const { npm_config_global, npm_config_install_links } = process.env
  if (basename(root).startsWith('git-clone') && npm_config_global === 'true' && npm_config_install_links !== 'true') {
    throw new Error('To install Queuelens globally from git, add --install-links to the command.')
  }
}

export function ensureKeytar(): void {
  const isBuilt = () => existsSync(join(root, 'node_modules/keytar/build/Release/keytar.node'))
  if (isBuilt()) return
  ensureDebianPackages(KEYTAR_BUILD)
  npm(['rebuild', 'keytar', '--ignore-scripts=false'])
  if (!isBuilt()) console.error('keytar could not be built, so secrets will last only until Queuelens quits.')
}
