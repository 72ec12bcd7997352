import {
  GetSubscriptionAttributesCommand,
  GetTopicAttributesCommand,
  type Subscription as ListedSubscription,
  paginateListSubscriptionsByTopic,
  paginateListTopics,
  SNSClient,
} from '@aws-sdk/client-sns'
import pMap from 'p-map'
import type { AwsAccount } from '../common/aws/account.ts'
import type { AwsService, ClientConfig } from '../common/aws/service.ts'
import { unless } from '../common/failures.ts'

export type Sns = AwsService<SNSClient>
export type Attributes = Readonly<Record<string, string | undefined>>

export interface Topic {
  readonly account: AwsAccount
  readonly sns: Sns
  readonly arn: string
  readonly name: string
  readonly fifo: boolean
}

export interface Subscription {
  /** Absent while AWS lists it only as pending. */
  readonly arn: string | undefined
  readonly protocol: string
  readonly endpoint: string
  readonly pending: boolean
  /** Absent where they may not be read. */
  readonly attributes: Attributes | undefined
}

export function createSnsClient(config: ClientConfig): SNSClient {
  return new SNSClient(config)
}

export async function listTopicArns(sns: Sns, abortSignal: AbortSignal): Promise<string[]> {
  const pages = await sns.call('sns:ListTopics', (client) =>
    Array.fromAsync(paginateListTopics({ client }, {}, { abortSignal })),
  )
  return pages.flatMap((page) => page.Topics ?? []).flatMap(({ TopicArn }) => TopicArn ?? [])
}

export async function topicAttributes({ sns, arn }: Topic, abortSignal: AbortSignal): Promise<Attributes> {
  const command = new GetTopicAttributesCommand({ TopicArn: arn })
  return (await sns.call('sns:GetTopicAttributes', (client) => client.send(command, { abortSignal }))).Attributes ?? {}
}

/** As listed, without their attributes. */
export async function bareSubscriptions(
  { sns, arn: TopicArn }: Topic,
  abortSignal?: AbortSignal,
): Promise<ListedSubscription[]> {
  const pages = await sns.call('sns:ListSubscriptionsByTopic', (client) =>
    Array.fromAsync(paginateListSubscriptionsByTopic({ client }, { TopicArn }, { abortSignal })),
  )
  return pages.flatMap((page) => page.Subscriptions ?? [])
}

export async function countConfirmed(topic: Topic, signal: AbortSignal): Promise<number> {
  return (await bareSubscriptions(topic, signal)).filter(({ SubscriptionArn }) => SubscriptionArn?.startsWith('arn:'))
    .length
}

export async function listSubscriptions(topic: Topic, abortSignal: AbortSignal): Promise<Subscription[]> {
  const { sns } = topic
  const attributesOf = async (SubscriptionArn: string): Promise<Attributes | undefined> => {
    const command = new GetSubscriptionAttributesCommand({ SubscriptionArn })
    const reading = sns.call('sns:GetSubscriptionAttributes', (client) => client.send(command, { abortSignal }))
    return (await unless(['forbidden', 'not-found', 'throttled'], reading))?.Attributes
  }
  return pMap(
    await bareSubscriptions(topic, abortSignal),
    async ({ SubscriptionArn = '', Protocol = '', Endpoint = '' }) => {
      const arn = SubscriptionArn.startsWith('arn:') ? SubscriptionArn : undefined
      const attributes = arn ? await attributesOf(arn) : undefined
      const pending = SubscriptionArn === 'PendingConfirmation' || attributes?.PendingConfirmation === 'true'
      return { arn, protocol: Protocol, endpoint: Endpoint, pending, attributes }
    },
    { concurrency: 8 },
  )
}

/** An HTTP endpoint's login or query may hold a token, so neither is shown. */
export function endpointLabel({ protocol, endpoint }: Subscription): string {
  const url = protocol.startsWith('http') ? URL.parse(endpoint) : null
  return url ? url.origin + url.pathname : endpoint
}
