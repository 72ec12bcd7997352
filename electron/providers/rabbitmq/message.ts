import type { Message as AmqpMessage } from 'amqplib'
import { errorText } from '../../../shared/model/errors.ts'
import { headerText, stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import { type DeadLetterFacts, type Message, PROPERTY } from '../../../shared/model/message.ts'
import { propertyBytes } from './amqplib-internals.ts'
import { decodeTable } from './field-table.ts'
import { headerTableIn } from './frames.ts'
import { queueName } from './names.ts'

/** The broker adds these to one delivery. Kept among the headers, they would make a message differ from itself. */
const DELIVERY_HEADERS = ['x-delivery-count', 'x-acquired-count', 'x-stream-offset']
const TEXT_PROPERTIES = ['contentType', 'contentEncoding', 'replyTo', 'messageId', 'type', 'appId', 'userId'] as const

/** Where a message was read. */
interface Source {
  readonly vhost: string
  readonly isStream?: boolean
}

function optionalNumber(headers: readonly TypedHeader[], name: string): number | undefined {
  const text = headerText(headers, name)
  return text === undefined ? undefined : Number(text)
}

function lastDeath(headers: readonly TypedHeader[]): DeadLetterFacts | undefined {
  const deaths = headers.find(({ name }) => name === 'x-death')
  const newest = deaths?.type === 'list' ? deaths.value[0] : undefined
  if (newest?.type !== 'map') return undefined
  const queue = headerText(newest.value, 'queue')
  return {
    origin: queue && queueName(queue),
    reason: headerText(newest.value, 'reason'),
    count: optionalNumber(newest.value, 'count'),
    at: optionalNumber(newest.value, 'time'),
  }
}

function propertiesOf({ properties: given }: AmqpMessage): TypedHeader[] {
  const properties: TypedHeader[] = [{ name: PROPERTY.persistent, type: 'boolean', value: given.deliveryMode === 2 }]
  for (const name of TEXT_PROPERTIES) if (given[name] !== undefined) properties.push(stringHeader(name, given[name]))
  if (given.priority !== undefined)
    properties.push({ name: PROPERTY.priority, type: 'uint8', value: String(given.priority) })
  if (given.expiration !== undefined) properties.push({ name: PROPERTY.ttlMs, type: 'int64', value: given.expiration })
  if (given.timestamp !== undefined) {
    properties.push({ name: 'timestamp', type: 'timestamp', value: String(BigInt(given.timestamp) * 1000n) })
  }
  return properties
}

function readHeaders(received: AmqpMessage): { all: TypedHeader[]; unreadable?: string } {
  try {
    const table = headerTableIn(propertyBytes(received))
    return { all: table ? decodeTable(table) : [] }
  } catch (error) {
    return { all: [], unreadable: `The headers of this message cannot be read: ${errorText(error)}.` }
  }
}

/** AMQP's timestamp is in seconds, but many senders put milliseconds in it. */
function sentAtOf(timestamp: number | undefined): number | undefined {
  if (timestamp === undefined || timestamp >= 1e14) return undefined
  return timestamp >= 1e11 ? timestamp : timestamp * 1000
}

export function toMessage(received: AmqpMessage, { vhost, isStream }: Source): Message {
  const { fields, properties } = received
  const { all, unreadable } = readHeaders(received)
  const returns = optionalNumber(all, 'x-acquired-count') ?? optionalNumber(all, 'x-delivery-count')
  // A classic queue says only that a message was delivered before, not how often.
  const deliveries = fields.redelivered ? (returns ? returns + 1 : undefined) : 1
  return {
    id: properties.messageId,
    body: received.content,
    headers: all.filter(({ name }) => !DELIVERY_HEADERS.includes(name)),
    properties: propertiesOf(received),
    correlationId: properties.correlationId,
    sentAt: sentAtOf(properties.timestamp),
    deliveries: isStream ? undefined : deliveries,
    redelivered: isStream ? undefined : fields.redelivered,
    position: isStream ? headerText(all, 'x-stream-offset') : undefined,
    deadLetter: lastDeath(all),
    unreadable,
    native: {
      exchange: fields.exchange,
      routingKey: fields.routingKey,
      vhost,
      'x-delivery-count': optionalNumber(all, 'x-delivery-count'),
    },
  }
}
