import { spawnSync } from 'node:child_process'
import { delimiter, dirname, join } from 'node:path'

/** The oldest Node in PATH, and a PATH with no other: what a user has who never upgraded. */
export function oldestNode() {
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => ({
    folder,
    version: spawnSync(join(folder, 'node'), ['-p', 'process.versions.node'], { encoding: 'utf8' }).stdout?.trim(),
  }))
  const [oldest = { folder: dirname(process.execPath), version: process.versions.node }] = folders
    .filter(({ version }) => version)
    .sort((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }))
  const kept = folders.filter(({ version }) => !version || version === oldest.version)
  return { version: oldest.version, PATH: kept.map(({ folder }) => folder).join(delimiter) }
}
