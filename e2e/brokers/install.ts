import { execFile, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import lockfile from 'proper-lockfile'

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'queuelens')

export const run = (command: string, args: string[], options = {}) =>
  promisify(execFile)(command, args, { maxBuffer: 64 * 1024 * 1024, ...options })

export const hasProgram = (name: string) => spawnSync('sh', ['-c', 'command -v "$0"', name]).status === 0

/** Test files run side by side, and a package manager takes one caller at a time. */
async function locked<T>(name: string, work: () => Promise<T>) {
  await mkdir(CACHE, { recursive: true })
  const retries = { retries: 1200, minTimeout: 500, maxTimeout: 500 }
  const release = await lockfile.lock(join(CACHE, name), { realpath: false, stale: 60_000, retries })
  try {
    return await work()
  } finally {
    await release()
  }
}

/** The cache folder of this name, filled by `install` on first use. */
export async function installOnce(name: string, install: (folder: string) => Promise<unknown>) {
  const folder = join(CACHE, name)
  const marker = join(folder, '.installed')
  if (existsSync(marker)) return folder
  return locked(name, async () => {
    if (existsSync(marker)) return folder
    await rm(folder, { recursive: true, force: true })
    await install(folder)
    await writeFile(marker, '')
    return folder
  })
}

export function installFromConda(name: string, packages: string[]) {
  return installOnce(name, (folder) => {
    if (!hasProgram('micromamba')) {
      throw new Error(`These tests need ${packages[0]} from conda-forge. Install micromamba, then run them again.`)
    }
    return run('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ])
  })
}

/** Makes sure that a program is on the PATH, through Debian's package where we may install one. */
export async function requireProgram(program: string, debianPackage: string) {
  if (hasProgram(program)) return
  if (process.getuid?.() !== 0 || !hasProgram('apt-get')) {
    throw new Error(`These tests need ${program}. Install it (on Debian: apt-get install ${debianPackage}).`)
  }
  await locked('apt', async () => {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    await run('apt-get', ['update', '-qq'], { env })
    await run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', debianPackage], { env })
  })
}

/** Unpacks a Debian package into a cache folder. Installing it would also start its server as a system service. */
export function unpackFromDebian(name: string) {
  return installOnce(name, async (folder) => {
    if (!hasProgram('apt-get')) throw new Error(`These tests need ${name}. Put it on the PATH, then run them again.`)
    await mkdir(folder, { recursive: true })
    if (process.getuid?.() === 0) await locked('apt', () => run('apt-get', ['update', '-qq']))
    await run('apt-get', ['download', '-qq', name], { cwd: folder })
    const [archive] = await readdir(folder)
    await run('dpkg-deb', ['--extract', archive, '.'], { cwd: folder })
  })
}

/** Resolves `group:artifact:version[:classifier]` coordinates, and all that they need, into the `lib` of a cache folder. */
export async function installFromMaven(name: string, coordinates: string[]) {
  await requireProgram('javac', 'default-jdk-headless')
  return installOnce(name, async (folder) => {
    await requireProgram('mvn', 'maven')
    const dependencies = coordinates.map((coordinate) => {
      const [group, artifact, version, classifier] = coordinate.split(':')
      const variant = classifier ? `<classifier>${classifier}</classifier>` : ''
      return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>${variant}</dependency>`
    })
    await mkdir(folder, { recursive: true })
    await writeFile(
      join(folder, 'pom.xml'),
      `<project><modelVersion>4.0.0</modelVersion><groupId>queuelens</groupId><artifactId>${name}</artifactId>
       <version>1</version><dependencies>${dependencies.join('')}</dependencies></project>`,
    )
    await run('mvn', ['-q', '-B', 'dependency:copy-dependencies', '-DoutputDirectory=lib'], { cwd: folder })
  })
}
