import { z } from 'zod'
import { Failure } from '../../../../shared/model/errors.ts'
import type { TypedHeader, TypedValue } from '../../../../shared/model/headers.ts'
import { JsonText } from '../../payload/json-text.ts'
import { fromRecord, RECORD_VERSION, recordSchema, type Stored } from '../record.ts'
import { amqpProperties } from './amqp-properties.ts'
import { awsMessages } from './aws-forms.ts'
import { exactBytes, imported } from './imported.ts'

/** The messages in a value that some tool wrote around them. Undefined for anything else, which is itself a body. */
export function recognise(value: unknown, text: string): Stored[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined
  const has = (...names: string[]): boolean => names.every((name) => Object.hasOwn(value, name))
  if (has('queuelens', 'body')) return [exportedMessage(value)]
  if (has('provider', 'destination', 'body', 'bodyEncoding')) return [printedInput(value, new JsonText(text))]
  if (has('payload', 'payload_encoding', 'routing_key')) return [managementReply(value, new JsonText(text))]
  return awsMessages(value)
}

function exportedMessage(value: { queuelens?: unknown }): Stored {
  if (Number(value.queuelens) > RECORD_VERSION) {
    throw new Failure('unsupported', 'it was exported by a newer Queuelens.', 'Upgrade this installation.')
  }
  return fromRecord(recordSchema.parse(value))
}

const optionalText = z.string().optional()

const inputSchema = z.object({
  destination: z.string(),
  messageId: optionalText,
  body: z.string().nullable(),
  bodyEncoding: z.enum(['utf8', 'base64']),
  sentAt: z.iso.datetime().transform(Date.parse).optional(),
  receiveCount: z.number().optional(),
  redelivered: z.boolean().optional(),
  correlationId: optionalText,
  groupId: optionalText,
  position: optionalText,
  deadLetter: z.object({ origin: optionalText, reason: optionalText, count: z.number().optional() }).optional(),
  unreadable: optionalText,
})

/** What `--json` printed. */
function printedInput(value: object, json: JsonText): Stored {
  const { destination, messageId, body, bodyEncoding, receiveCount, ...rest } = inputSchema.parse(value)
  const message = {
    ...rest,
    id: messageId,
    deliveries: receiveCount,
    body: body === null ? null : exactBytes(body, bodyEncoding),
    headers: typedMembers(json.member('headers')),
  }
  return { ...imported(message), destination }
}

const replySchema = z.object({
  payload: z.string(),
  payload_encoding: z.enum(['string', 'base64']),
  payload_bytes: z.number().optional(),
  redelivered: z.boolean().optional(),
  // Erlang writes an empty object as an empty list.
  properties: z.union([z.record(z.string(), z.unknown()), z.tuple([]).transform(() => ({}))]).default({}),
})

/** One item of the RabbitMQ management API's "get" reply. */
function managementReply(value: object, json: JsonText): Stored {
  const reply = replySchema.parse(value)
  const isBase64 = reply.payload_encoding === 'base64'
  const body = exactBytes(isBase64 ? reply.payload.replace(/\s/g, '') : reply.payload, reply.payload_encoding)
  if ((reply.payload_bytes ?? 0) > body.length) {
    throw new Failure(
      'bad-file',
      `the reply holds only ${body.length} of this body's ${reply.payload_bytes} bytes.`,
      'Get the messages again without "truncate", or export them with Queuelens.',
    )
  }
  const headers = typedMembers(json.member('properties')?.member('headers'))
  return imported({ ...amqpProperties(reply.properties), body, headers, redelivered: reply.redelivered })
}

function typedMembers(object: JsonText | undefined): TypedHeader[] {
  return (object?.entries() ?? []).map(([name, value]) => ({ name: String(name), ...typedValue(value) }))
}

/** Plain JSON does not say how wide a number was, so it gets the widest type of its kind. */
function typedValue(json: JsonText): TypedValue {
  const { type, value } = json.node
  if (type === 'object') return { type: 'map', value: typedMembers(json) }
  if (type === 'array') return { type: 'list', value: json.entries().map(([, item]) => typedValue(item)) }
  if (type === 'number') return { type: /^-?\d+$/.test(json.text) ? 'int64' : 'double', value: json.text }
  return { type: type as 'string', value }
}
