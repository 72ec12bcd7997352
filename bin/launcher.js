// Runs on Node 20, before anything is installed, so it is plain JavaScript with no dependency.

const MINIMUM = { major: 22, minor: 22 }
const RELAUNCHED = 'QUEUELENS_RELAUNCHED'

/** @param {string} version such as `24.1.0` */
export function isNewEnough(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number)
  return major > MINIMUM.major || (major === MINIMUM.major && minor >= MINIMUM.minor)
}

/**
 * Imports `entry` on a Node that is new enough: this one, or else another that runs this same command again.
 * @param {URL} entry
 */
export async function launch(entry) {
  if (isNewEnough(process.versions.node)) {
    if (process.env[RELAUNCHED]) endWithParent()
    silenceExperimentalWarnings()
    await import(entry.href)
    return
  }
  const { findNode } = await import('./find-node.js')
  const node = findNode(isNewEnough)
  if (!node) {
    console.error(
      `Queuelens needs Node ${MINIMUM.major}.${MINIMUM.minor} or newer, and this is ${process.versions.node}.\n` +
        'Install Node 24 from https://nodejs.org and run the command again.',
    )
    process.exitCode = 1
    return
  }
  const { relaunch } = await import('./relaunch.js')
  relaunch(node.path, { ...node.env, [RELAUNCHED]: '1' })
}

/** SIGKILL cannot be passed on, so the child watches the channel to its parent. */
function endWithParent() {
  delete process.env[RELAUNCHED]
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'))
  process.channel?.unref()
}

/** Some supported releases still call `node:sqlite` experimental. */
function silenceExperimentalWarnings() {
  process.removeAllListeners('warning')
  process.on('warning', (warning) => {
    if (warning.name !== 'ExperimentalWarning') console.error(`${warning.name}: ${warning.message}`)
  })
  // A worker thread has listeners of its own, and reads this when it starts.
  process.env.NODE_NO_WARNINGS = '1'
}
