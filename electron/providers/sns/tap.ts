import { randomUUID } from 'node:crypto'
import { SubscribeCommand, UnsubscribeCommand } from '@aws-sdk/client-sns'
import type { SQS } from '@aws-sdk/client-sqs'
import type { Message } from '../../../shared/model/message.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { BATCH_SIZE } from '../common/aws/batches.ts'
import { policyAdmitting } from '../common/aws/queue-policy.ts'
import type { AwsService } from '../common/aws/service.ts'
import { invalid, unless } from '../common/failures.ts'
import type { ProviderHost, Tap } from '../contract.ts'
import { parseEnvelope, toMessage } from './envelope.ts'
import { sqsBeside } from './sqs-beside.ts'
import { bareSubscriptions, type Topic } from './topic.ts'

export const TAP_PREFIX = 'queuelens-tap-'
const RETENTION_SECONDS = 3_600
const LONG_POLL_SECONDS = 10
const MAX_PARALLEL_RECEIVES = 8

async function subscriptionsOf(topic: Topic, queueName: string): Promise<string[]> {
  const subscriptions = (await unless(['not-found', 'forbidden'], bareSubscriptions(topic))) ?? []
  return subscriptions.flatMap(({ Endpoint = '', SubscriptionArn = '' }) =>
    nameInArn(Endpoint) === queueName && SubscriptionArn.startsWith('arn:') ? [SubscriptionArn] : [],
  )
}

/** Safe to repeat. After a crash the subscription's ARN is not known, so it is found by its queue. */
export async function removeTap(topic: Topic, QueueName: string, subscriptionArn?: string): Promise<void> {
  if (!QueueName.startsWith(TAP_PREFIX))
    throw invalid(`"${QueueName}" is not a tap's queue.`, 'Remove it by hand if need be.')
  const sqs = await sqsBeside(topic)
  try {
    for (const SubscriptionArn of subscriptionArn ? [subscriptionArn] : await subscriptionsOf(topic, QueueName)) {
      await unless(
        ['not-found'],
        topic.sns.call('sns:Unsubscribe', (client) => client.send(new UnsubscribeCommand({ SubscriptionArn }))),
      )
    }
  } finally {
    const found = await unless(
      ['not-found'],
      sqs.call('sqs:GetQueueUrl', (client) => client.getQueueUrl({ QueueName })),
    )
    if (found)
      await unless(
        ['not-found'],
        sqs.call('sqs:DeleteQueue', (client) => client.deleteQueue({ QueueUrl: found.QueueUrl })),
      )
  }
}

async function createTapQueue(
  sqs: AwsService<SQS>,
  topic: Topic,
  QueueName: string,
): Promise<{ url?: string; arn: string }> {
  const Attributes = { MessageRetentionPeriod: String(RETENTION_SECONDS), ...(topic.fifo && { FifoQueue: 'true' }) }
  const { QueueUrl } = await sqs.call('sqs:CreateQueue', (client) => client.createQueue({ QueueName, Attributes }))
  const answer = await sqs.call('sqs:GetQueueAttributes', (client) =>
    client.getQueueAttributes({ QueueUrl, AttributeNames: ['QueueArn'] }),
  )
  const arn = answer.Attributes?.QueueArn ?? ''
  const Policy = policyAdmitting(arn, topic.arn)
  await sqs.call('sqs:SetQueueAttributes', (client) => client.setQueueAttributes({ QueueUrl, Attributes: { Policy } }))
  return { url: QueueUrl, arn }
}

async function receive(
  sqs: AwsService<SQS>,
  QueueUrl: string | undefined,
  WaitTimeSeconds: number,
  abortSignal: AbortSignal,
): Promise<Message[]> {
  const { Messages = [] } = await sqs.call('sqs:ReceiveMessage', (client) =>
    client.receiveMessage(
      { QueueUrl, MaxNumberOfMessages: BATCH_SIZE, WaitTimeSeconds, MessageSystemAttributeNames: ['All'] },
      { abortSignal },
    ),
  )
  const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }))
  if (Entries.length > 0)
    await sqs.call('sqs:DeleteMessage', (client) => client.deleteMessageBatch({ QueueUrl, Entries }))
  return Messages.map(({ Body = '', Attributes }) => {
    const envelope = parseEnvelope(Body)
    const message = envelope
      ? toMessage(envelope)
      : { body: Buffer.from(Body), headers: [], properties: [], native: {} }
    return { ...message, groupId: Attributes?.MessageGroupId }
  })
}

export function topicTap(topic: Topic, host: ProviderHost): Tap {
  return {
    creates: `A temporary SQS queue, ${TAP_PREFIX}…, open to this topic alone and subscribed to it. Both are removed on stop.`,
    async *listen({ signal }) {
      const sqs = await sqsBeside(topic)
      const queueName = `${TAP_PREFIX}${randomUUID()}${topic.fifo ? '.fifo' : ''}`
      const forget = host.trackResource({ topicArn: topic.arn, queueName })
      let subscriptionArn: string | undefined
      let listening = false
      try {
        const queue = await createTapQueue(sqs, topic, queueName)
        const command = new SubscribeCommand({
          TopicArn: topic.arn,
          Protocol: 'sqs',
          Endpoint: queue.arn,
          ReturnSubscriptionArn: true,
        })
        subscriptionArn = (await topic.sns.call('sns:Subscribe', (client) => client.send(command))).SubscriptionArn
        listening = true
        yield []
        for (let parallel = 1; !signal.aborted; ) {
          // Only a lone receive waits, so that a quiet one never holds up the answers beside it.
          const wait = parallel === 1 ? LONG_POLL_SECONDS : 0
          const messages = (
            await Promise.all(Array.from({ length: parallel }, () => receive(sqs, queue.url, wait, signal)))
          ).flat()
          if (messages.length > 0) yield messages
          parallel = messages.length >= BATCH_SIZE && !topic.fifo ? MAX_PARALLEL_RECEIVES : 1
        }
      } catch (error) {
        if (!signal.aborted) throw error
      } finally {
        // A failed removal stays on record for the next start, and must not hide why the tap could not begin.
        await removeTap(topic, queueName, subscriptionArn).then(forget, (error: unknown) =>
          listening ? Promise.reject(error) : undefined,
        )
      }
    },
  }
}
