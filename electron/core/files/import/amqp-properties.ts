import type { TypedHeader } from '../../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../../shared/model/message.ts'

/** AMQP 0-9-1 basic properties, as the management API and Lambda spell them in snake or camel case. */
export function amqpProperties(
  given: Readonly<Record<string, unknown>>,
): Pick<Message, 'id' | 'correlationId' | 'sentAt' | 'properties'> {
  const values = new Map(
    Object.entries(given)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()), value]),
  )
  const text = (name: string): string | undefined => (values.has(name) ? String(values.get(name)) : undefined)
  const properties: TypedHeader[] = []
  for (const name of [PROPERTY.contentType, PROPERTY.contentEncoding, PROPERTY.replyTo, 'messageId', 'type', 'appId']) {
    if (values.has(name)) properties.push({ name, type: 'string', value: String(values.get(name)) })
  }
  if (values.has('priority')) {
    properties.push({ name: PROPERTY.priority, type: 'uint8', value: String(values.get('priority')) })
  }
  if (values.has('deliveryMode')) {
    properties.push({ name: PROPERTY.persistent, type: 'boolean', value: values.get('deliveryMode') === 2 })
  }
  const seconds = values.get('timestamp')
  if (typeof seconds === 'number') properties.push({ name: 'timestamp', type: 'timestamp', value: `${seconds}000` })
  return {
    id: text('messageId'),
    correlationId: text('correlationId'),
    sentAt: typeof seconds === 'number' ? seconds * 1000 : undefined,
    properties,
  }
}
