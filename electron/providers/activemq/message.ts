import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'
import type { Frame } from './link.ts'
import { isDeadLetterQueue, shownName, splitName } from './names.ts'

export const ORIGINAL_DESTINATION = 'original-destination'
export const FAILURE_CAUSE = 'dlqDeliveryFailureCause'
export const GROUP_HEADER = 'JMSXGroupID'
export const DELAY_HEADER = 'AMQ_SCHEDULED_DELAY'

/** The STOMP header of each property that is plain text. */
export const TEXT_PROPERTIES = {
  [PROPERTY.contentType]: 'content-type',
  [PROPERTY.contentEncoding]: 'content-encoding',
  [PROPERTY.replyTo]: 'reply-to',
  type: 'type',
} as const

/** Headers that are the protocol's or the broker's, not the application's. */
export const RESERVED_HEADERS: ReadonlySet<string> = new Set([
  ...Object.values(TEXT_PROPERTIES),
  'ack',
  'amq-msg-type',
  'browser',
  'content-length',
  'correlation-id',
  'destination',
  'expires',
  'message-id',
  'persistent',
  'priority',
  'receipt',
  'redelivered',
  'subscription',
  'timestamp',
  'transaction',
  'transformation',
  ORIGINAL_DESTINATION,
  GROUP_HEADER,
])

const PER_DELIVERY = ['ack', 'subscription', 'browser']
const DEFAULT_PRIORITY = '4'
const UNREADABLE =
  'STOMP shows no body for this message: it is a JMS map, object or stream message, or an empty text one.'

function propertiesOf(headers: Frame['headers']): TypedHeader[] {
  const properties: TypedHeader[] = [
    // Only a bytes message has a length.
    stringHeader('messageType', headers.has('content-length') ? 'bytes' : 'text'),
    { name: PROPERTY.persistent, type: 'boolean', value: headers.get('persistent') === 'true' },
  ]
  for (const [name, header] of Object.entries(TEXT_PROPERTIES)) {
    const value = headers.get(header)
    if (value !== undefined) properties.push(stringHeader(name, value))
  }
  const priority = headers.get('priority') ?? DEFAULT_PRIORITY
  if (priority !== DEFAULT_PRIORITY) properties.push({ name: PROPERTY.priority, type: 'uint8', value: priority })
  const expires = Number(headers.get('expires'))
  const ttl = Math.max(0, expires - Number(headers.get('timestamp')))
  if (expires > 0) properties.push({ name: PROPERTY.ttlMs, type: 'int64', value: String(ttl) })
  return properties
}

export function toMessage({ headers, body }: Frame): Message {
  const all = [...headers]
  const origin = headers.get(ORIGINAL_DESTINATION)
  const reason = headers.get(FAILURE_CAUSE)
  // A message forwarded from a virtual topic also has an original destination.
  const died = reason !== undefined || isDeadLetterQueue(splitName(headers.get('destination') ?? ''))
  const redelivered = headers.get('redelivered') === 'true'
  return {
    id: headers.get('message-id'),
    body,
    headers: all.filter(([name]) => !RESERVED_HEADERS.has(name)).map(([name, value]) => stringHeader(name, value)),
    properties: propertiesOf(headers),
    correlationId: headers.get('correlation-id'),
    groupId: headers.get(GROUP_HEADER),
    sentAt: Number(headers.get('timestamp')) || undefined,
    redelivered,
    deadLetter: died && origin ? { origin: shownName(splitName(origin)), reason } : undefined,
    unreadable: body.length === 0 && !headers.has('content-length') ? UNREADABLE : undefined,
    native: Object.fromEntries(all.filter(([name]) => RESERVED_HEADERS.has(name) && !PER_DELIVERY.includes(name))),
  }
}
