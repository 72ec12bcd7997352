import type { AwsAccount } from '../common/aws/account.ts'
import { nameInUrl, type Queue } from './queue.ts'

// What other AWS services know about a queue. Their SDKs are loaded only when asked for.

const METRIC_WINDOW_MS = 10 * 60_000

export async function oldestAgeSeconds(
  account: AwsAccount,
  queue: Queue,
  abortSignal: AbortSignal,
): Promise<number | undefined> {
  const { CloudWatchClient, GetMetricStatisticsCommand } = await import('@aws-sdk/client-cloudwatch')
  const cloudWatch = await account.service((config) => new CloudWatchClient({ ...config, maxAttempts: 1 }), {
    beside: queue.sqs,
  })
  const command = new GetMetricStatisticsCommand({
    Namespace: 'AWS/SQS',
    MetricName: 'ApproximateAgeOfOldestMessage',
    Dimensions: [{ Name: 'QueueName', Value: nameInUrl(queue.url) }],
    StartTime: new Date(Date.now() - METRIC_WINDOW_MS),
    EndTime: new Date(),
    Period: 60,
    Statistics: ['Maximum'],
  })
  const { Datapoints = [] } = await cloudWatch.call('cloudwatch:GetMetricStatistics', (client) =>
    client.send(command, { abortSignal }),
  )
  return Datapoints.toSorted((a, b) => Number(a.Timestamp) - Number(b.Timestamp)).at(-1)?.Maximum
}

/** The ARNs of the topics to which the queue is subscribed. */
export async function feedingTopics(
  account: AwsAccount,
  queue: Queue,
  queueArn: string | undefined,
  abortSignal: AbortSignal,
): Promise<string[]> {
  const { SNSClient, paginateListSubscriptions } = await import('@aws-sdk/client-sns')
  const sns = await account.service((config) => new SNSClient(config), { beside: queue.sqs })
  const pages = await sns.call('sns:ListSubscriptions', (client) =>
    Array.fromAsync(paginateListSubscriptions({ client }, {}, { abortSignal })),
  )
  return pages
    .flatMap((page) => page.Subscriptions ?? [])
    .flatMap(({ Endpoint, TopicArn }) => (Endpoint === queueArn && TopicArn ? [TopicArn] : []))
}
