import { isUtf8 } from 'node:buffer'
import type { IPublishPacket } from 'mqtt'
import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'

type Properties = NonNullable<IPublishPacket['properties']>

const NONE: readonly TypedHeader[] = []

function partsOf(given: Properties): Pick<Message, 'headers' | 'properties' | 'correlationId'> {
  const { userProperties = {}, contentType, responseTopic, messageExpiryInterval, correlationData } = given
  const properties: TypedHeader[] = []
  if (contentType !== undefined) properties.push(stringHeader(PROPERTY.contentType, contentType))
  if (responseTopic !== undefined) properties.push(stringHeader(PROPERTY.replyTo, responseTopic))
  if (given.payloadFormatIndicator) properties.push({ name: 'payloadFormatIndicator', type: 'boolean', value: true })
  if (messageExpiryInterval !== undefined) {
    properties.push({ name: PROPERTY.ttlMs, type: 'int64', value: String(messageExpiryInterval * 1000) })
  }
  const correlationId = correlationData && isUtf8(correlationData) ? correlationData.toString() : undefined
  if (correlationData && correlationId === undefined) {
    properties.push({ name: 'correlationData', type: 'binary', value: correlationData.toString('base64') })
  }
  const headers = Object.entries(userProperties).flatMap(([name, values]) =>
    [values].flat().map((value) => stringHeader(name, value)),
  )
  return { headers, properties, correlationId }
}

export function toMessage(body: Buffer, { topic, qos, retain, dup, properties }: IPublishPacket): Message {
  const message = { body, source: topic, headers: NONE, properties: NONE, native: { topic, qos, retain, dup } }
  return properties ? { ...message, ...partsOf(properties) } : message
}
