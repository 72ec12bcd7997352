import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Message } from '../../../shared/model/message.ts'
import { readRecord, type Stored, writeRecord } from '../files/record.ts'
import type { Origin } from '../payload/trigger-input.ts'

const NO_BODY = -1
const FASTEST = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: 256 * 1024 }

/**
 * A compressed batch: for each message, the lengths of its record and of its body, and then both. Bodies stay bytes,
 * since spelling them as JSON would slow down every acknowledgement.
 */
export function pack(origin: Origin, messages: readonly Message[]): Buffer {
  const parts = messages.flatMap(({ body, ...rest }) => {
    const record = writeRecord(origin, { ...rest, body: null })
    const head = Buffer.allocUnsafe(8 + Buffer.byteLength(record))
    head.writeInt32BE(head.write(record, 8), 0)
    head.writeInt32BE(body?.length ?? NO_BODY, 4)
    return body ? [head, body] : [head]
  })
  return zstdCompressSync(Buffer.concat(parts), FASTEST)
}

export function unpack(packed: Uint8Array): Stored[] {
  const bytes = zstdDecompressSync(packed)
  const batch: Stored[] = []
  for (let at = 0; at < bytes.length; ) {
    const bodyAt = at + 8 + bytes.readInt32BE(at)
    const bodyLength = bytes.readInt32BE(at + 4)
    const { message, ...origin } = readRecord(bytes.toString('utf8', at + 8, bodyAt))
    at = bodyAt + Math.max(0, bodyLength)
    batch.push({ ...origin, message: { ...message, body: bodyLength === NO_BODY ? null : bytes.subarray(bodyAt, at) } })
  }
  return batch
}
