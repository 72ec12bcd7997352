import type { IClientPublishOptions, IPublishPacket } from 'mqtt'
import { Failure } from '../../../shared/model/errors.ts'
import { stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { mqttManifest } from '../../../shared/providers/mqtt.ts'
import { asBuffer } from '../../support/bytes.ts'
import { adaptWith, carriedParts, requireBody, thoseThatFit } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { flattenHeaders } from '../common/flat-headers.ts'
import { numberAtMost, readSendFields } from '../common/send-fields.ts'
import type { Adapted } from '../contract.ts'
import type { Qos } from './config.ts'
import type { Link } from './link.ts'
import { isFilter, matches } from './topics.ts'

const NOT_RETAINED = "The copy is not retained, so the topic's retained message stays as it is."
const LONGEST_FIELD = 65_535
const LONGEST_EXPIRY_MS = 0xffffffff * 1000

/** The client would write a longer text as a broken packet, and a broker may hang up at a control character. */
function isMqttText(text: string): boolean {
  return Buffer.byteLength(text) <= LONGEST_FIELD && !/[\p{Cc}\p{Noncharacter_Code_Point}]/u.test(text)
}

const fitsHeader = (header: TypedHeader): boolean => isMqttText(header.name) && isMqttText(valueText(header))

const fitsProperty = (property: TypedHeader): boolean =>
  property.name === 'correlationData'
    ? Buffer.byteLength(valueText(property), 'base64') <= LONGEST_FIELD
    : isMqttText(valueText(property)) && !(property.name === PROPERTY.replyTo && isFilter(valueText(property)))

function requireFit({ headers, properties, correlationId = '' }: Outgoing): void {
  const unfit =
    (headers.find((header) => !fitsHeader(header)) ?? properties.find((property) => !fitsProperty(property)))?.name ??
    (Buffer.byteLength(correlationId) > LONGEST_FIELD ? 'correlationId' : undefined)
  if (unfit === undefined) return
  throw invalid(
    `MQTT cannot carry "${unfit.slice(0, 100)}" as it is.`,
    'Keep it within 65,535 bytes and free of control characters, and a response topic free of wildcards.',
  )
}

function propertiesOf(outgoing: Outgoing, fields: ReadonlyMap<string, string>): IPublishPacket['properties'] {
  const ttlMs = numberAtMost(LONGEST_EXPIRY_MS, fields, PROPERTY.ttlMs)
  const binaryCorrelation = fields.get('correlationData')
  const userProperties = [...Map.groupBy(outgoing.headers, ({ name }) => name)].map(([name, repeats]) => [
    name,
    repeats.map(valueText),
  ])
  const given = Object.entries({
    userProperties: userProperties.length > 0 ? Object.fromEntries(userProperties) : undefined,
    contentType: fields.get(PROPERTY.contentType),
    responseTopic: fields.get(PROPERTY.replyTo),
    messageExpiryInterval: ttlMs && Math.ceil(ttlMs / 1000),
    payloadFormatIndicator: fields.get('payloadFormatIndicator') === 'true' || undefined,
    correlationData: binaryCorrelation
      ? Buffer.from(binaryCorrelation, 'base64')
      : outgoing.correlationId && Buffer.from(outgoing.correlationId),
  }).filter(([, value]) => value !== undefined && value !== '')
  return given.length > 0 ? Object.fromEntries(given) : undefined
}

export function toPacket(link: Link, opened: string, outgoing: Outgoing): [string, Buffer, IClientPublishOptions] {
  const fields = readSendFields(outgoing, mqttManifest)
  requireFit(outgoing)
  const topic = fields.get('topic') ?? opened
  if (topic === '' || isFilter(topic) || !matches(opened, topic)) {
    throw invalid(`A message for "${opened}" needs one topic that this matches.`, 'Set its topic, with no wildcard.')
  }
  const properties = propertiesOf(outgoing, fields)
  if (properties && link.config.version !== '5') {
    throw invalid('MQTT 3.1.1 has no headers or properties.', 'Leave them out, or use MQTT 5.')
  }
  const body = asBuffer(requireBody(outgoing.body, mqttManifest))
  const largest = link.limits?.maximumPacketSize ?? 268_435_455
  if (body.length >= largest) {
    throw new Failure('too-large', `The broker takes packets of at most ${largest} bytes.`, 'Send a smaller message.')
  }
  const qos = Number(fields.get('qos') ?? 1) as Qos
  return [topic, body, { qos, retain: fields.get('retain') === 'true', properties }]
}

export function adapt(link: Link, opened: string, message: Message): Adapted {
  const note = message.native.retain === true ? NOT_RETAINED : undefined
  const copy = (losses: string[]): Outgoing => {
    const body = requireBody(message.body, mqttManifest)
    const { properties, correlationId } = carriedParts(message, mqttManifest, losses)
    const { source } = message
    const topic = isFilter(opened) && source ? [stringHeader('topic', source)] : []
    if (link.config.version === '5') {
      const dropped = (name: string): string => `"${name}" is dropped: MQTT cannot carry it as it is.`
      const headers = flattenHeaders(thoseThatFit(message.headers, fitsHeader, losses, dropped), losses)
      return {
        body,
        headers,
        properties: [...thoseThatFit(properties, fitsProperty, losses, dropped), ...topic],
        correlationId,
      }
    }
    if (message.headers.length + properties.length > 0 || correlationId !== undefined) {
      losses.push('The headers and properties are dropped: MQTT 3.1.1 has none.')
    }
    return { body, headers: [], properties: topic }
  }
  return adaptWith(message, copy, note)
}
