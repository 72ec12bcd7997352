import { PublishBatchCommand, type PublishBatchRequestEntry } from '@aws-sdk/client-sns'
import { PROPERTY } from '../../../shared/model/message.ts'
import { snsManifest } from '../../../shared/providers/sns.ts'
import type { Prepared } from '../common/aws/outgoing.ts'
import { batchPublish } from '../common/aws/publish.ts'
import { invalid } from '../common/failures.ts'
import type { Publish } from '../contract.ts'
import type { Attributes, Topic } from './topic.ts'

function toEntry({ text, fields, common }: Prepared): Omit<PublishBatchRequestEntry, 'Id'> {
  const subject = fields.get(PROPERTY.subject)
  if (subject && !/^\P{Cc}{1,100}$/u.test(subject))
    throw invalid('The subject is not valid.', 'Use one line of up to 100 characters.')
  return { ...common, Message: text, Subject: subject || undefined }
}

export function createPublish({ sns, arn, fifo }: Topic, attributes: Attributes): Publish {
  const action = 'sns:Publish'
  const publish = batchPublish({
    manifest: snsManifest,
    fifo,
    attributes,
    defaultMaxBytes: 256 * 1024,
    context: sns.context(action),
    toEntry,
    request: (entries) =>
      sns.call(action, (client) =>
        client.send(new PublishBatchCommand({ TopicArn: arn, PublishBatchRequestEntries: entries })),
      ),
  })
  return { ...publish, wrapsIn: 'sns' }
}
