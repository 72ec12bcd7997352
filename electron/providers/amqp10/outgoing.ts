import { isUtf8 } from 'node:buffer'
import type { TypedHeader, TypedValue } from '../../../shared/model/headers.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { amqp10Manifest } from '../../../shared/providers/amqp10.ts'
import { asBuffer } from '../../support/bytes.ts'
import { adaptWith, carriedParts } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { flattenHeaders, lastOfEachName, repeatedName } from '../common/flat-headers.ts'
import { numberAtMost, readSendFields } from '../common/send-fields.ts'
import type { Adapted } from '../contract.ts'
import { encode, type Typed, typed } from './rhea-internals.ts'
import { fieldSection, isBody, JMS_MESSAGE_TYPE, JMS_TYPE_CODES, readSections, section } from './sections.ts'
import { parseTypedMap } from './typed-json.ts'
import { isAmqpDecimal, NULL, string, symbol, toAmqp } from './values.ts'

/** Application properties hold no lists or maps, and AMQP has no decimal of unlimited width. */
const CARRIED_TYPES: readonly TypedHeader['type'][] = [
  'int8',
  'uint8',
  'int16',
  'uint16',
  'int32',
  'uint32',
  'int64',
  'uint64',
  'float',
  'double',
  'binary',
  'timestamp',
  'uuid',
  'symbol',
  'char',
  'boolean',
  'null',
]
const BROKERS_ANNOTATION =
  /^x-(exchange|routing-key|(first|last)-death-.*|(delivery|acquired)-count|opt-(deaths|jms-.*|ORIG-.*|enqueue.*|sequence-number|lock.*|deadletter-source|message-state))$/
const UNSENT_FIELDS = ['user-id', 'group-sequence', 'reply-to-group-id']

function holdsOnlyBodySections(bytes: Buffer): boolean {
  try {
    return bytes.length > 0 && readSections(bytes).every(isBody)
  } catch {
    return false
  }
}

function encodeBody(given: Uint8Array | null, type: string | undefined): Buffer {
  const asValue = (value: Typed): Buffer => encode([section('amqp-value', value)])
  if (!given) return asValue(NULL)
  const body = asBuffer(given)
  if ((type === 'text' || type === 'map') && !isUtf8(body)) {
    throw invalid(`The body of a ${type} message must be UTF-8.`, 'Send it as bytes.')
  }
  if (type === 'encoded' && !holdsOnlyBodySections(body)) {
    throw invalid('The body is not a run of encoded AMQP body sections.', 'Choose another body type, such as map.')
  }
  if (type === 'encoded') return body
  if (type === 'text') return asValue(string(body.toString()))
  if (type === 'map') return asValue(toAmqp(parseTypedMap(body.toString())))
  return encode([section(type === 'binary' ? 'amqp-value' : 'data', typed('Vbin32', body))])
}

export function encodeMessage(outgoing: Outgoing): Buffer {
  const fields = readSendFields(outgoing, amqp10Manifest)
  const repeated = repeatedName(outgoing.headers)
  if (repeated) throw invalid(`AMQP 1.0 cannot repeat the header "${repeated}".`, 'Give it once.')
  const optional = (type: 'string' | 'symbol' | 'uint8' | 'uint32' | 'timestamp', value?: string): Typed | undefined =>
    value === undefined ? undefined : toAmqp({ type, value } as TypedValue)
  const bodyType = fields.get('bodyType')
  const jmsType = numberAtMost(5, fields, 'jmsMessageType') ?? JMS_TYPE_CODES[bodyType ?? '']
  const sections = [
    fieldSection('header', {
      durable: toAmqp({ type: 'boolean', value: fields.get(PROPERTY.persistent) !== 'false' }),
      priority: optional('uint8', fields.get(PROPERTY.priority)),
      ttl: optional('uint32', fields.get(PROPERTY.ttlMs)),
    }),
    jmsType !== undefined &&
      section('message-annotations', typed('Map32', [symbol(JMS_MESSAGE_TYPE), typed('Byte', jmsType)])),
    fieldSection('properties', {
      'message-id': optional('string', fields.get('messageId')),
      subject: optional('string', fields.get(PROPERTY.subject)),
      'reply-to': optional('string', fields.get(PROPERTY.replyTo)),
      'correlation-id': optional('string', outgoing.correlationId),
      'content-type': optional('symbol', fields.get(PROPERTY.contentType)),
      'content-encoding': optional('symbol', fields.get(PROPERTY.contentEncoding)),
      'creation-time': optional('timestamp', fields.get('timestamp')),
      'group-id': optional('string', outgoing.groupId),
    }),
    outgoing.headers.length > 0 && section('application-properties', toAmqp({ type: 'map', value: outgoing.headers })),
  ]
  return Buffer.concat([encode(sections.filter((part) => part !== false)), encodeBody(outgoing.body, bodyType)])
}

function sectionLosses(native: JsonObject): string[] {
  const members = (name: string): JsonObject => (native[name] ?? {}) as JsonObject
  const fields = members('properties')
  return [
    ...Object.keys(members('message-annotations'))
      .filter((name) => !BROKERS_ANNOTATION.test(name))
      .map((name) => `The annotation "${name}" is dropped.`),
    ...UNSENT_FIELDS.filter((name) => fields[name]).map((name) => `The ${name} is dropped.`),
    ...['message-id', 'correlation-id']
      .filter((name) => typeof fields[name] === 'object')
      .map((name) => `The ${name} becomes a string.`),
    ...(native.footer ? ['The footer is dropped.'] : []),
  ]
}

/** `detectsRepeatedIds` is for a broker that can swallow a message whose id it has seen. */
export function adapt(message: Message, sourceProvider: string, detectsRepeatedIds: boolean): Adapted {
  return adaptWith(message, (losses) => {
    const { properties, correlationId, groupId } = carriedParts(message, amqp10Manifest, losses)
    const isKept = ({ name }: TypedHeader, repeatMarker: string | false): boolean => {
      if (name === repeatMarker) losses.push(`The ${name} is dropped, so that the copy is not taken for a duplicate.`)
      return name !== repeatMarker
    }
    if (sourceProvider === amqp10Manifest.id) losses.push(...sectionLosses(message.native))
    const headers = lastOfEachName(message.headers, losses).filter((header) => isKept(header, '_AMQ_DUPL_ID'))
    return {
      body: message.body,
      headers: headers.flatMap((header) =>
        isAmqpDecimal(header) ? header : flattenHeaders([header], losses, CARRIED_TYPES),
      ),
      properties: properties.filter((property) => isKept(property, detectsRepeatedIds && 'messageId')),
      correlationId,
      groupId,
    }
  })
}
