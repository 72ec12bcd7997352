import { createWriteStream, fstatSync } from 'node:fs'
import type { Writable } from 'node:stream'
import { errorText, Failure } from '../../shared/model/errors.ts'

const MOST_BYTES_PER_CHARACTER = 3
const NEW_LINE = 0x0a

// Node's own stdout blocks on a file, and so would keep the next batch from being fetched meanwhile.
const stdout: Writable = fstatSync(1).isFile() ? createWriteStream('', { fd: 1, autoClose: false }) : process.stdout
// A closed pipe is reported through each write's own callback.
stdout.on('error', () => undefined)

/** The buffer of the last write that has ended. Using it again spares the collector. */
let spare: Buffer | undefined

/** Resolves once the system has the lines. */
export async function toStdout(lines: readonly string[]): Promise<void> {
  const room = lines.reduce((bytes, line) => bytes + line.length * MOST_BYTES_PER_CHARACTER + 1, 0)
  const buffer = spare && spare.length >= room ? spare : Buffer.allocUnsafe(room)
  spare = undefined
  let length = 0
  // Joined first, one masked handle would make the whole batch a two-byte string, at twice the cost.
  for (const line of lines) {
    length += buffer.write(line, length)
    buffer[length++] = NEW_LINE
  }
  const error = await new Promise((resolve) => stdout.write(buffer.subarray(0, length), resolve))
  spare = buffer
  if (!error) return
  throw new Failure(
    (error as NodeJS.ErrnoException).code === 'EPIPE' ? 'cancelled' : 'storage',
    `The output cannot be written: ${errorText(error)}`,
    'What was not written has not been acknowledged.',
  )
}
