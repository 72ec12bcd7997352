import { PublishBatchCommand, type PublishBatchRequestEntry } from '@aws-sdk/client-sns'
import { type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { snsManifest } from '../../../shared/providers/sns.ts'
import { adaptFor, prepare, type Target } from '../common/aws/outgoing.ts'
import { BatchSender } from '../common/aws/sender.ts'
import { invalid } from '../common/failures.ts'
import type { Publish } from '../contract.ts'
import type { Attributes, Topic } from './topic.ts'

const DEFAULT_MAX_BYTES = 256 * 1024

interface Entry {
  readonly bytes: number
  readonly request: Omit<PublishBatchRequestEntry, 'Id'>
}

function toEntry(outgoing: Outgoing, target: Target): Entry {
  const { text, bytes, fields, common } = prepare(outgoing, target)
  const subject = fields.get(PROPERTY.subject)
  if (subject && !/^\P{Cc}{1,100}$/u.test(subject))
    throw invalid('The subject is not valid.', 'Use one line of up to 100 characters.')
  return { bytes, request: { ...common, Message: text, Subject: subject || undefined } }
}

export function createPublish({ sns, arn, fifo }: Topic, attributes: Attributes): Publish {
  const action = 'sns:Publish'
  const target: Target = {
    manifest: snsManifest,
    fifo,
    maxBytes: Number(attributes.MaximumMessageSize ?? DEFAULT_MAX_BYTES),
    deduplicatesByContent: attributes.ContentBasedDeduplication === 'true',
  }
  const sender = new BatchSender(fifo, (outgoing) => toEntry(outgoing, target), {
    context: sns.context(action),
    size: { max: target.maxBytes, of: ({ bytes }) => bytes },
    request(batch) {
      const entries = batch.map(({ request }, index) => ({ ...request, Id: String(index) }))
      return sns.call(action, (client) =>
        client.send(new PublishBatchCommand({ TopicArn: arn, PublishBatchRequestEntries: entries })),
      )
    },
  })
  return {
    wrapsIn: 'sns',
    adapt: (message) => adaptFor(target, message),
    send: (batch, { signal }) => sender.send(batch, signal),
  }
}
