import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { cacheFolder, installedElectron } from './runtimes.js'

const windows = process.platform === 'win32'
const nodeName = windows ? 'node.exe' : 'node'

/** @typedef {{ path: string, env?: Record<string, string> }} Candidate */

/**
 * @param {(version: string) => boolean} isNewEnough
 * @returns {Candidate | undefined}
 */
export function findNode(isNewEnough) {
  for (const candidate of candidates()) {
    if (existsSync(candidate.path) && isNewEnough(versionOf(candidate))) return candidate
  }
}

/** @returns {Generator<Candidate>} the cheapest first, so that nothing is downloaded while another will do */
function* candidates() {
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter(Boolean)) yield { path: join(folder, nodeName) }

  const prefix = join(cacheFolder, 'queuelens', 'node-24')
  const cached = { path: join(prefix, windows ? '' : 'bin', nodeName) }
  yield cached

  if (spawnSync('micromamba', ['--version']).status === 0) {
    console.error(`Node ${process.versions.node} is too old for Queuelens. Fetching Node 24 into ${prefix}, once.`)
    // Its output goes to stderr, since stdout may be a pipe that expects messages.
    spawnSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', 'nodejs=24'], {
      stdio: ['ignore', 2, 2],
    })
    yield cached
  }

  const electron = installedElectron()
  if (electron) yield { path: electron, env: { ELECTRON_RUN_AS_NODE: '1' } }
}

/** @param {Candidate} candidate */
function versionOf({ path, env }) {
  const { stdout } = spawnSync(path, ['--version'], { env: { ...process.env, ...env }, encoding: 'utf8' })
  return (stdout ?? '').replace(/^v/, '')
}
