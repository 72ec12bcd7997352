import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Where the `queuelens` command is, as a program started from this desktop would find it. */
export function locateCli(): string | null {
  const name = process.platform === 'win32' ? 'queuelens.cmd' : 'queuelens'
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path)) ?? null
}
