import type { DestinationDetails, Route } from '../../../shared/model/destination.ts'
import type { AwsAccount } from '../common/aws/account.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { settingRows } from '../common/details.ts'
import { durationText } from '../common/time.ts'
import { deadLetterSources } from './list.ts'
import { feedingTopics } from './neighbours.ts'
import { type Queue, readAttributes, redrivePolicy } from './queue.ts'

function duration(seconds: string | undefined): string | undefined {
  return seconds && durationText(Number(seconds))
}

export async function describeQueue(
  account: AwsAccount,
  queue: Queue,
  signal: AbortSignal,
): Promise<DestinationDetails> {
  const attributes = await readAttributes(queue, signal)
  const policy = redrivePolicy(attributes)
  // Each of these needs a permission of its own, and the settings are worth showing without them.
  const [sources, topics] = await Promise.all([
    deadLetterSources(queue, signal).catch(() => []),
    feedingTopics(account, queue, attributes.QueueArn, signal).catch(() => []),
  ])
  const routes: Route[] = [
    ...topics.map((arn): Route => ({ from: `SNS topic ${nameInArn(arn)}`, to: queue.name, kind: 'subscription' })),
    ...sources.map((from): Route => ({ from, to: queue.name, kind: 'dead-letter' })),
  ]
  const label = `after ${policy?.maxReceiveCount} receives`
  if (policy) routes.push({ from: queue.name, to: nameInArn(policy.targetArn), kind: 'dead-letter', label })
  const settings = settingRows({
    Type: queue.fifo ? 'FIFO' : 'Standard',
    'Visibility timeout': duration(attributes.VisibilityTimeout),
    Retention: duration(attributes.MessageRetentionPeriod),
    Delay: duration(attributes.DelaySeconds),
    'Long poll': duration(attributes.ReceiveMessageWaitTimeSeconds),
    'Maximum size': attributes.MaximumMessageSize && `${attributes.MaximumMessageSize} bytes`,
    'Redrive policy': policy ? `To ${nameInArn(policy.targetArn)} ${label}` : 'None',
    'Redrive allow policy': attributes.RedriveAllowPolicy,
    'Content-based deduplication': attributes.ContentBasedDeduplication,
    Encryption: attributes.KmsMasterKeyId || (attributes.SqsManagedSseEnabled === 'true' ? 'SQS-managed' : undefined),
    'Access policy': attributes.Policy,
    URL: queue.url,
    ARN: attributes.QueueArn,
  })
  return { settings, tables: [], routes }
}
