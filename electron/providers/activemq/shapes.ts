import { headerText, valueText } from '../../../shared/model/headers.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import { PROPERTY } from '../../../shared/model/message.ts'
import { EXAMPLE_MQ_ARN } from '../common/aws/arn.ts'
import { bodyAs } from '../common/bytes.ts'
import type { Shape, ShapeItem } from '../contract.ts'
import { splitName } from './names.ts'

function lambdaMessage({ message }: ShapeItem, destination: string): JsonObject {
  const property = (name: string): string | null => headerText(message.properties, name) ?? null
  return {
    messageID: message.id,
    messageType: `jms/${property('messageType')}-message`,
    deliveryMode: property(PROPERTY.persistent) === 'true' ? 2 : 1,
    replyTo: property(PROPERTY.replyTo),
    type: property('type'),
    expiration: message.native.expires ?? '0',
    priority: Number(message.native.priority ?? 4),
    correlationId: message.correlationId ?? null,
    redelivered: message.redelivered ?? false,
    destination: { physicalName: splitName(destination).name },
    data: bodyAs('base64', message.body),
    timestamp: message.sentAt ?? null,
    // STOMP does not carry these two.
    brokerInTime: null,
    brokerOutTime: null,
    properties: Object.fromEntries(message.headers.map((header) => [header.name, valueText(header)])),
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event (Amazon MQ)',
    body: { path: 'messages[0].data', encoding: 'base64' },
    batches: true,
    build: (items, { destination }) => ({
      eventSource: 'aws:mq',
      eventSourceArn: EXAMPLE_MQ_ARN,
      messages: items.map((item) => lambdaMessage(item, destination)),
    }),
  },
]
