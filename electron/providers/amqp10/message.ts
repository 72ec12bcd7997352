import { errorText } from '../../../shared/model/errors.ts'
import { headerText, stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import type { Json, JsonObject } from '../../../shared/model/json.ts'
import { type DeadLetterFacts, type Message, PROPERTY } from '../../../shared/model/message.ts'
import type { Typed } from './rhea-internals.ts'
import {
  type Fields,
  isBody,
  JMS_MESSAGE_TYPE,
  JMS_TYPE_CODES,
  readFields,
  readSections,
  type Section,
  type SectionName,
} from './sections.ts'
import { toTypedJson } from './typed-json.ts'
import { fromAmqp, headersOf, typeName } from './values.ts'

interface Body extends Pick<Message, 'body' | 'decoded'> {
  /** The `bodyType` that sends the same sections again. */
  readonly type?: string
}

const textOf = (field: Typed | undefined): string | undefined => field && valueText(fromAmqp(field))
const numberOf = (text: string | undefined): number | undefined => (text === undefined ? undefined : Number(text))

function bodyOf(sections: readonly Section[], jmsType: number | undefined): Body {
  const [first] = sections
  if (!first || first.value.value === null) return { body: null }
  const kind = typeName(first.value)
  if (sections.every(({ name, value }) => name === 'data' && Buffer.isBuffer(value.value))) {
    const body = Buffer.concat(sections.map(({ value }) => value.value as Buffer))
    return { body, type: jmsType === JMS_TYPE_CODES.bytes ? 'bytes' : undefined }
  }
  if (first.name === 'amqp-value' && kind === 'binary') return { body: first.value.value as Buffer, type: 'binary' }
  if (first.name === 'amqp-value' && kind === 'string') {
    // Cut from the section itself, since a sender may have put bytes there that are not UTF-8.
    const text = Buffer.from(String(first.value.value))
    if (first.bytes.subarray(first.bytes.length - text.length).equals(text)) return { body: text, type: 'text' }
  }
  const values = sections.map(({ value }) => toTypedJson(value))
  return {
    body: Buffer.concat(sections.map(({ bytes }) => bytes)),
    type: 'encoded',
    decoded: { layers: [first.name ?? 'amqp'], json: JSON.stringify(values.length === 1 ? values[0] : values) },
  }
}

function propertiesOf(header: Fields, fields: Fields, body: Body, jmsType: number | undefined): TypedHeader[] {
  const texts = Object.entries({
    [PROPERTY.contentType]: textOf(fields['content-type']),
    [PROPERTY.contentEncoding]: textOf(fields['content-encoding']),
    [PROPERTY.subject]: textOf(fields.subject),
    [PROPERTY.replyTo]: textOf(fields['reply-to']),
    messageId: textOf(fields['message-id']),
    bodyType: body.type,
  }).flatMap(([name, value]) => (value === undefined ? [] : [stringHeader(name, value)]))
  const numbers = (
    [
      [PROPERTY.priority, 'uint8', textOf(header.priority)],
      [PROPERTY.ttlMs, 'int64', textOf(header.ttl)],
      ['timestamp', 'timestamp', textOf(fields['creation-time'])],
      ['jmsMessageType', 'uint8', jmsType === JMS_TYPE_CODES[body.type ?? ''] ? undefined : jmsType?.toString()],
    ] as const
  ).flatMap(([name, type, value]) => (value === undefined ? [] : [{ name, type, value }]))
  return [{ name: PROPERTY.persistent, type: 'boolean', value: Boolean(header.durable?.value) }, ...texts, ...numbers]
}

/** The same fields under the names by which a JMS application knows them. */
function jmsHeaders(header: Fields, fields: Fields, deliveryCount: number): JsonObject {
  return {
    JMSMessageID: textOf(fields['message-id']),
    JMSCorrelationID: textOf(fields['correlation-id']),
    JMSDestination: textOf(fields.to),
    JMSReplyTo: textOf(fields['reply-to']),
    JMSType: textOf(fields.subject),
    JMSTimestamp: numberOf(textOf(fields['creation-time'])),
    JMSExpiration: numberOf(textOf(fields['absolute-expiry-time'])),
    JMSDeliveryMode: header.durable?.value ? 'PERSISTENT' : 'NON_PERSISTENT',
    JMSPriority: numberOf(textOf(header.priority)) ?? 4,
    JMSRedelivered: deliveryCount > 0,
    JMSXDeliveryCount: deliveryCount + 1,
    JMSXGroupID: textOf(fields['group-id']),
    JMSXGroupSeq: numberOf(textOf(fields['group-sequence'])),
  }
}

/** What RabbitMQ, Artemis, ActiveMQ and Service Bus each record on a dead letter. */
function deadLetterOf(facts: readonly TypedHeader[]): DeadLetterFacts | undefined {
  const first = (...names: string[]): string | undefined => names.map((name) => headerText(facts, name)).find(Boolean)
  const origin = first('x-last-death-queue', 'x-opt-ORIG-QUEUE', '_AMQ_ORIG_QUEUE', 'x-opt-deadletter-source')
  const reason = first('x-last-death-reason', 'dlqDeliveryFailureCause', 'DeadLetterReason')
  return origin || reason ? { origin, reason } : undefined
}

function fromSections(sections: readonly Section[], marksFirstAcquirer: boolean): Message {
  const find = (name: SectionName): Typed | undefined => sections.find((section) => section.name === name)?.value
  const header = readFields('header', find('header'))
  const fields = readFields('properties', find('properties'))
  const annotations = headersOf(find('message-annotations'))
  const headers = headersOf(find('application-properties'))
  const jmsType = numberOf(headerText(annotations, JMS_MESSAGE_TYPE))
  const body = bodyOf(sections.filter(isBody), jmsType)
  const failures = Number(header['delivery-count']?.value ?? 0)
  const redelivered = failures > 0 || (marksFirstAcquirer && !header['first-acquirer']?.value)
  const shown = (set: Fields): Json =>
    Object.fromEntries(Object.entries(set).map(([name, value]) => [name, value && toTypedJson(value)]))
  const maps = sections.filter((section) => !isBody(section) && typeName(section.value) === 'map')
  return {
    id: textOf(fields['message-id']),
    body: body.body,
    decoded: body.decoded,
    headers,
    properties: propertiesOf(header, fields, body, jmsType),
    correlationId: textOf(fields['correlation-id']),
    groupId: textOf(fields['group-id']),
    sentAt: numberOf(textOf(fields['creation-time']) ?? headerText(annotations, 'x-opt-enqueued-time')),
    // A release is not counted, so a redelivered message with no failures has an unknown count.
    deliveries: redelivered && failures === 0 ? undefined : failures + 1,
    redelivered,
    position: headerText(annotations, 'x-opt-sequence-number'),
    deadLetter: deadLetterOf([...annotations, ...headers]),
    native: {
      header: shown(header),
      properties: shown(fields),
      ...Object.fromEntries(maps.map(({ name, value }) => [name ?? 'unknown', withoutLockToken(toTypedJson(value))])),
      bodySections: sections.filter(isBody).map(({ name }) => name ?? null),
      jms: jmsHeaders(header, fields, failures),
    },
  }
}

/** Service Bus repeats a delivery's handle among its annotations. */
function withoutLockToken(map: Json): JsonObject {
  return { ...(map as JsonObject), 'x-opt-lock-token': undefined }
}

/** `marksFirstAcquirer` is for a broker that is known to set that flag on every first delivery. */
export function toMessage(encoded: Buffer, marksFirstAcquirer = false): Message {
  try {
    return fromSections(readSections(encoded), marksFirstAcquirer)
  } catch (error) {
    const unreadable = `It is not in AMQP's standard message format: ${errorText(error)}`
    return { body: encoded, headers: [], properties: [], native: {}, unreadable }
  }
}
