import { randomUUID } from 'node:crypto'
import { type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises'
import { fileFailure } from './file-errors.ts'

export type Append = (data: string | Uint8Array) => Promise<void>

/** Streams into a private file beside the target, so that a failure leaves any earlier file whole. */
export async function writeWhole<T>(file: string, produce: (append: Append) => Promise<T>): Promise<T> {
  const fail = (error: unknown): never => {
    throw fileFailure(error, file, 'written')
  }
  const existing = await stat(file).catch(() => undefined)
  // A pipe or a device must be written to, not replaced.
  const direct = existing !== undefined && !existing.isFile()
  const target = existing?.isFile() ? await realpath(file) : file
  const draft = direct ? file : `${target}.${randomUUID().slice(0, 8)}.part`
  const handle: FileHandle = await open(draft, direct ? 'a' : 'ax', 0o600).catch(fail)
  try {
    const result = await produce((data) => handle.appendFile(data).catch(fail))
    if (!direct) await handle.sync().catch(fail)
    await handle.close()
    if (!direct) await rename(draft, target).catch(fail)
    return result
  } catch (error) {
    await handle.close()
    if (!direct) await rm(draft, { force: true })
    throw error
  }
}
