import type { Message as SqsMessage } from '@aws-sdk/client-sqs'
import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { fromAttributes } from '../common/aws/attributes.ts'
import { optionalNumber } from './queue.ts'

/** Where a message was received, and in which request. */
export interface Origin {
  readonly queueArn: string | undefined
  readonly requestId: string | undefined
}

export function toMessage(received: SqsMessage, { queueArn, requestId }: Origin): Message {
  const system = received.Attributes ?? {}
  const deliveries = optionalNumber(system.ApproximateReceiveCount)
  const properties: TypedHeader[] = []
  if (system.MessageDeduplicationId)
    properties.push(stringHeader(PROPERTY.deduplicationId, system.MessageDeduplicationId))
  if (system.AWSTraceHeader) properties.push(stringHeader('traceHeader', system.AWSTraceHeader))
  const source = system.DeadLetterQueueSourceArn
  return {
    id: received.MessageId,
    body: Buffer.from(received.Body ?? ''),
    headers: fromAttributes(received.MessageAttributes),
    properties,
    groupId: system.MessageGroupId,
    sentAt: optionalNumber(system.SentTimestamp),
    deliveries,
    redelivered: deliveries === undefined ? undefined : deliveries > 1,
    position: system.SequenceNumber,
    deadLetter: source ? { origin: nameInArn(source), reason: 'maxReceiveCount exceeded' } : undefined,
    native: {
      MessageId: received.MessageId,
      MD5OfBody: received.MD5OfBody,
      MD5OfMessageAttributes: received.MD5OfMessageAttributes,
      Attributes: system,
      QueueArn: queueArn,
      RequestId: requestId,
    },
  }
}
