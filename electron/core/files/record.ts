import { z } from 'zod'
import { typedHeaderSchema } from '../../../shared/model/headers.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import type { Message } from '../../../shared/model/message.ts'
import { spell } from '../payload/bytes.ts'
import type { Origin } from '../payload/trigger-input.ts'

/** The version of the line that exports, collections, the journal and captures all hold. */
export const RECORD_VERSION = 1

export interface Stored extends Origin {
  readonly message: Message
}

const text = z.string().optional()
const number = z.number().optional()
const encoding = z.enum(['utf8', 'base64'])

export const recordSchema = z
  .object({
    queuelens: z.literal(RECORD_VERSION),
    provider: z.string(),
    destination: z.string(),
    body: z.string().nullable(),
    bodyEncoding: encoding,
    key: text,
    keyEncoding: encoding.optional(),
    headers: z.array(typedHeaderSchema),
    properties: z.array(typedHeaderSchema),
    id: text,
    correlationId: text,
    groupId: text,
    source: text,
    sentAt: number,
    deliveries: number,
    redelivered: z.boolean().optional(),
    partition: text,
    position: text,
    deadLetter: z.object({ origin: text, reason: text, count: number, at: number }).optional(),
    unreadable: text,
    decoded: z.object({ layers: z.array(z.string()), json: z.string() }).optional(),
    native: z.custom<JsonObject>((value) => typeof value === 'object' && value !== null),
  })
  .refine(({ body, bodyEncoding }) => bodyEncoding === 'utf8' || body === null || isBase64(body), {
    path: ['body'],
    error: 'is not base64',
  })
export type MessageRecord = z.infer<typeof recordSchema>

export function isBase64(text: string): boolean {
  return Buffer.from(text, 'base64').toString('base64') === text
}

export function writeRecord({ provider, destination }: Origin, message: Message): string {
  const body = message.body && spell(message.body)
  const key = message.key && spell(message.key)
  return JSON.stringify({
    queuelens: RECORD_VERSION,
    provider,
    destination,
    ...message,
    body: body ? body.text : null,
    bodyEncoding: body?.encoding ?? 'utf8',
    key: key?.text,
    keyEncoding: key?.encoding,
  })
}

/** For lines that we wrote ourselves. A user's file goes through `recordSchema` first. */
export function readRecord(line: string): Stored {
  return fromRecord(JSON.parse(line))
}

export function fromRecord(record: MessageRecord): Stored {
  const { queuelens: _, provider, destination, body, bodyEncoding, key, keyEncoding, ...rest } = record
  const message = {
    ...rest,
    body: body === null ? null : Buffer.from(body, bodyEncoding),
    ...(key !== undefined && { key: Buffer.from(key, keyEncoding) }),
  }
  return { provider, destination, message }
}
