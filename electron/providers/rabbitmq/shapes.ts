import { headerText, isNumericType, type TypedHeader, type TypedValue } from '../../../shared/model/headers.ts'
import type { Json, JsonObject } from '../../../shared/model/json.ts'
import { PROPERTY } from '../../../shared/model/message.ts'
import { EXAMPLE_MQ_ARN } from '../common/aws/arn.ts'
import { bodyAs } from '../common/bytes.ts'
import type { Shape, ShapeItem } from '../contract.ts'
import { parseName } from './names.ts'

/** Lambda's form, such as "Jan 1, 1970, 12:33:41 AM". */
function dateText(milliseconds: number): string {
  return new Date(milliseconds)
    .toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'medium', timeZone: 'UTC' })
    .replace(/\s/g, ' ')
}

function lambdaTable(headers: readonly TypedHeader[]): JsonObject {
  return Object.fromEntries(headers.map((header) => [header.name, lambdaValue(header)]))
}

/** Lambda hands a string over as its bytes. */
function lambdaValue(typed: TypedValue): Json {
  if (typed.type === 'boolean' || typed.type === 'null') return typed.value
  if (typed.type === 'list') return typed.value.map(lambdaValue)
  if (typed.type === 'map') return lambdaTable(typed.value)
  if (typed.type === 'timestamp') return dateText(Number(typed.value))
  if (isNumericType(typed.type)) return Number(typed.value)
  return { bytes: [...Buffer.from(typed.value, typed.type === 'binary' ? 'base64' : 'utf8')] }
}

function lambdaMessage({ message }: ShapeItem): JsonObject {
  const property = (name: string): string | null => headerText(message.properties, name) ?? null
  const [priority, timestamp] = [property(PROPERTY.priority), property('timestamp')]
  return {
    basicProperties: {
      contentType: property(PROPERTY.contentType),
      contentEncoding: property(PROPERTY.contentEncoding),
      headers: message.headers.length > 0 ? lambdaTable(message.headers) : null,
      deliveryMode: property(PROPERTY.persistent) === 'true' ? 2 : 1,
      priority: priority && Number(priority),
      correlationId: message.correlationId ?? null,
      replyTo: property(PROPERTY.replyTo),
      expiration: property(PROPERTY.ttlMs),
      messageId: property('messageId'),
      timestamp: timestamp && dateText(Number(timestamp)),
      type: property('type'),
      userId: property('userId'),
      appId: property('appId'),
      clusterId: null,
      bodySize: message.body?.length ?? 0,
    },
    redelivered: message.redelivered ?? false,
    data: bodyAs('base64', message.body),
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event (Amazon MQ)',
    body: { path: 'rmqMessagesByQueue["QUEUE::VHOST"][0].data', encoding: 'base64' },
    batches: true,
    build(items, { destination }) {
      const key = `${parseName(destination).name}::${items[0]?.message.native.vhost ?? '/'}`
      return {
        eventSource: 'aws:rmq',
        eventSourceArn: EXAMPLE_MQ_ARN,
        rmqMessagesByQueue: { [key]: items.map(lambdaMessage) },
      }
    },
  },
]
