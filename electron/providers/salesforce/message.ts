import { errorText, isFailure } from '../../../shared/model/errors.ts'
import { stringHeader } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import { exactJson } from '../../support/exact-json.ts'
import { invalid } from '../common/failures.ts'
import { headerFromBytes } from '../common/flat-headers.ts'
import type { ReadCtx } from '../contract.ts'
import { withFieldNames } from './change-header.ts'
import type { Org } from './org.ts'
import type { ConsumerEvent, ProducerEvent } from './protocol.ts'

type Fields = Readonly<Record<string, unknown>>

/** A replay ID is opaque. Its usual eight bytes are written as the number that Salesforce's other APIs show. */
export function replayIdText(replayId: Buffer): string {
  return replayId.length === 8 ? String(replayId.readBigUInt64BE()) : `0x${replayId.toString('hex')}`
}

export function parseReplayId(text: string): Buffer {
  if (/^0x([\da-f]{2})+$/i.test(text)) return Buffer.from(text.slice(2), 'hex')
  if (!/^\d{1,19}$/.test(text)) throw invalid(`"${text}" is not a replay ID.`, "Give an event's position.")
  const bytes = Buffer.alloc(8)
  bytes.writeBigUInt64BE(BigInt(text))
  return bytes
}

async function decode(
  org: Org,
  { schemaId, payload }: ProducerEvent,
  ctx: ReadCtx,
): Promise<Pick<Message, 'decoded' | 'sentAt'>> {
  try {
    const schema = await org.schema(schemaId, ctx.signal)
    const fields = schema.fromBuffer(payload) as Fields
    const header = fields.ChangeEventHeader as Fields | undefined
    const json = exactJson(header ? { ...fields, ChangeEventHeader: withFieldNames(header, schema) } : fields)
    const at = header?.commitTimestamp ?? fields.CreatedDate
    return { decoded: { layers: ['avro'], json }, sentAt: typeof at === 'bigint' ? Number(at) : undefined }
  } catch (error) {
    if (ctx.signal.aborted || isFailure(error, 'unreachable')) throw error
    ctx.note(`An event of schema ${schemaId} is shown undecoded: ${errorText(error)}`)
    return {}
  }
}

export async function toMessage(org: Org, { event, replayId }: ConsumerEvent, ctx: ReadCtx): Promise<Message> {
  const position = replayIdText(replayId)
  return {
    id: event.id || undefined,
    body: event.payload,
    headers: event.headers.map(({ key, value }) => headerFromBytes(key, value)),
    properties: [stringHeader('schemaId', event.schemaId)],
    position,
    native: { id: event.id, schemaId: event.schemaId, replayId: position },
    ...(await decode(org, event, ctx)),
  }
}
