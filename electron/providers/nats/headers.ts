import type { StoredMsg } from '@nats-io/jetstream'
import type { Msg } from '@nats-io/transport-node'
import type { TypedHeader } from '../../../shared/model/headers.ts'
import { asBuffer } from '../../support/bytes.ts'
import { headerFromBytes } from '../common/flat-headers.ts'

// A server passes any header block on. The client's parser throws at an unusual name and damages a value that is not
// UTF-8, so the block is read here, from below the client's public API.

function parse(block: Buffer): TypedHeader[] {
  const [, ...lines] = block.toString('latin1').split('\r\n')
  return lines.flatMap((line) => {
    const colon = line.indexOf(':')
    if (colon < 0) return []
    const value = line.slice(colon + 1).replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '')
    return headerFromBytes(Buffer.from(line.slice(0, colon), 'latin1').toString(), Buffer.from(value, 'latin1'))
  })
}

export function liveHeaders(message: Msg): TypedHeader[] {
  const { _rdata: bytes, _msg: frame } = message as unknown as { _rdata: Uint8Array; _msg: { hdr: number } }
  return frame.hdr > 0 ? parse(asBuffer(bytes.subarray(0, frame.hdr))) : []
}

export function storedHeaders(message: StoredMsg): TypedHeader[] {
  const { hdrs } = (message as unknown as { smr: { message: { hdrs?: string } } }).smr.message
  return hdrs ? parse(Buffer.from(hdrs, 'base64')) : []
}
