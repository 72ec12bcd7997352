import { execFileSync } from 'node:child_process'
import { hasProgram, mustRun, succeeds } from '../processes.ts'

export const KEYTAR_BUILD = ['g++', 'make', 'python3', 'pkg-config', 'libsecret-1-dev']
export const ELECTRON_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-dejavu-core']
export const TEST_DESKTOP = ['xvfb', 'xauth', 'dbus', 'gnome-keyring', 'libsecret-tools']

/** Installs what is missing when run as root, and otherwise prints the command that would. */
export function ensureDebianPackages(names: readonly string[]): void {
  if (!hasProgram('apt-get')) return
  const installed = installedPackages()
  const missing = names.filter((name) => !installed.has(name) && !installed.has(`${name}t64`))
  if (missing.length === 0) return
  if (process.getuid?.() !== 0) {
    console.error(`Some system packages are missing. To add them: sudo apt-get install ${missing.join(' ')}`)
    return
  }
  mustRun('apt-get', ['update', '-qq'])
  mustRun('apt-get', ['install', '-qq', '-y', '--no-install-recommends', ...missing.map(currentName)], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
}

function installedPackages(): Set<string> {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is dpkg-query's own format
  const listing = execFileSync('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package}\n'], { encoding: 'utf8' })
  return new Set(listing.match(/(?<=^installed ).+/gm))
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries. */
function currentName(name: string): string {
  return succeeds('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' }) ? `${name}t64` : name
}
