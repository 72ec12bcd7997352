import { headerText, stringHeader } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Project } from './project.ts'
import type { ReceivedMessage } from './protocol.ts'

export const DEAD_LETTER_ATTRIBUTE = 'CloudPubSubDeadLetterSource'

/** It is never cancelled and never waits, since messages in an abandoned answer would stay hidden. */
export async function pull(project: Project, subscription: string, maxMessages: number): Promise<ReceivedMessage[]> {
  const request = { subscription, maxMessages, returnImmediately: true }
  return (await project.call<{ receivedMessages: ReceivedMessage[] }>('Subscriber.Pull', request)).receivedMessages
}

export function toMessage({ message, deliveryAttempt }: ReceivedMessage): Message {
  const { messageId, data, attributes, publishTime } = message
  const orderingKey = message.orderingKey || undefined
  const headers = attributes.map(({ name, value }) => stringHeader(name, value))
  const sentAt = publishTime ? publishTime.seconds * 1000 + Math.floor(publishTime.nanos / 1e6) : undefined
  const deadAfter = headerText(headers, `${DEAD_LETTER_ATTRIBUTE}DeliveryCount`)
  const origin = headerText(headers, `${DEAD_LETTER_ATTRIBUTE}Subscription`)
  return {
    id: messageId,
    body: data,
    headers,
    properties: [],
    groupId: orderingKey,
    sentAt,
    deliveries: deliveryAttempt || undefined,
    redelivered: deliveryAttempt ? deliveryAttempt > 1 : undefined,
    // Its origin is a subscription, to which nothing can be sent, so it is given as the reason.
    deadLetter: deadAfter ? { count: Number(deadAfter), reason: `Out of delivery attempts on ${origin}.` } : undefined,
    native: {
      messageId,
      publishTime: sentAt && new Date(sentAt).toJSON(),
      orderingKey,
      deliveryAttempt: deliveryAttempt || undefined,
    },
  }
}
