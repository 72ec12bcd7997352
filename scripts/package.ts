import { chmodSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { binOf, hasProgram, mustRun, root } from './processes.ts'
import { ensureElectron } from './setup/electron.ts'

const release = join(root, 'release')
const { version, description, author } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

const DEBIAN_DEPENDS = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  'libnss3',
  'libgbm1',
  'libsecret-1-0',
]

function packTarball(app: string): void {
  const file = `queuelens-${version}-linux-${process.arch}.tar.gz`
  const renamed = `--transform=s,^${app},queuelens-${version},`
  mustRun('tar', ['--owner=0', '--group=0', renamed, '-czf', file, app], { cwd: release })
}

function packDeb(app: string): void {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch
  const tree = join(release, 'deb')
  const place = (path: string) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true })
    return join(tree, path)
  }

  renameSync(join(release, app), place('opt/Queuelens'))
  // Chromium's sandbox falls back on this helper where user namespaces are restricted.
  chmodSync(place('opt/Queuelens/chrome-sandbox'), 0o4755)
  symlinkSync('../../opt/Queuelens/queuelens-app', place('usr/bin/queuelens-app'))
  cpSync(join(root, 'resources/queuelens.desktop'), place('usr/share/applications/queuelens.desktop'))
  cpSync(join(root, 'resources/icon.svg'), place('usr/share/icons/hicolor/scalable/apps/queuelens.svg'))
  cpSync(join(root, 'LICENSE'), place('usr/share/doc/queuelens/copyright'))
  const control = {
    Package: 'queuelens',
    Version: version,
    Architecture: architecture,
    Maintainer: author,
    Section: 'devel',
    Priority: 'optional',
    Depends: DEBIAN_DEPENDS.join(', '),
    Recommends: 'gnome-keyring | kwalletmanager',
    Description: description,
  }
  writeFileSync(
    place('DEBIAN/control'),
    Object.entries(control)
      .map(([name, value]) => `${name}: ${value}\n`)
      .join(''),
  )

  const file = join(release, `queuelens_${version}_${architecture}.deb`)
  mustRun('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z6', '--build', tree, file])
  rmSync(tree, { recursive: true })
}

// Every user must be able to read what root installs.
process.umask(0o022)
rmSync(release, { recursive: true, force: true })
const electronBuilder = [binOf('electron-builder', 'electron-builder'), '--publish=never']

if (process.platform === 'linux') {
  mustRun(process.execPath, [...electronBuilder, `--config.electronDist=${dirname(ensureElectron())}`])
  const app = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`
  packTarball(app)
  if (hasProgram('dpkg-deb')) packDeb(app)
} else {
  mustRun(process.execPath, electronBuilder)
}
