import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import protobuf from 'protobufjs'
import type { Message } from '../../../shared/model/message.ts'
import { asBuffer } from '../../support/bytes.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'

// The Kinesis Producer Library packs many records into one: four marker bytes, this message, and its MD5.

const MARKER = Buffer.from('f3899ac2', 'hex')
const DIGEST_BYTES = 16
const AGGREGATE = protobuf
  .parse(`
    message Aggregate { repeated string partitionKeys = 1; repeated string hashKeys = 2; repeated Part parts = 3; }
    message Part { required uint64 partitionKey = 1; optional uint64 hashKey = 2; required bytes data = 3; }`)
  .root.lookupType('Aggregate')

interface Aggregate {
  readonly partitionKeys: readonly string[]
  readonly hashKeys: readonly string[]
  readonly parts: readonly { readonly partitionKey: number; readonly hashKey?: number; readonly data: Buffer }[]
}

function contentMembers(data: Buffer): string {
  const bodyEncoding = isUtf8(data) ? 'utf8' : 'base64'
  const body = data.toString(bodyEncoding)
  // Parsed only as a check, so that numbers keep their spelling.
  if (bodyEncoding === 'utf8' && tryParseJson(body) !== undefined) return `"json":${body}`
  return `"body":${JSON.stringify(body)},"bodyEncoding":"${bodyEncoding}"`
}

/** The records within an aggregate. Anything else, a damaged one included, is an ordinary record, as it is to the KCL. */
export function subRecords(body: Uint8Array): Message['decoded'] {
  const bytes = asBuffer(body)
  if (!MARKER.equals(bytes.subarray(0, MARKER.length))) return undefined
  const packed = bytes.subarray(MARKER.length, -DIGEST_BYTES)
  if (!hash('md5', packed, 'buffer').equals(bytes.subarray(-DIGEST_BYTES))) return undefined
  try {
    const aggregate = AGGREGATE.toObject(AGGREGATE.decode(packed), { longs: Number, arrays: true }) as Aggregate
    const records = aggregate.parts.map(({ partitionKey, hashKey = -1, data }, subSequenceNumber) => {
      const facts = JSON.stringify({
        subSequenceNumber,
        partitionKey: aggregate.partitionKeys[partitionKey],
        explicitHashKey: aggregate.hashKeys[hashKey],
      })
      return `${facts.slice(0, -1)},${contentMembers(asBuffer(data))}}`
    })
    return { layers: ['kpl'], json: `{"records":[${records.join(',')}]}` }
  } catch {
    return undefined
  }
}
