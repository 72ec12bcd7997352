import type { DestinationDetails, Route } from '../../../shared/model/destination.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { settingRows, table } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import type { Endpoint, ProviderHost } from '../contract.ts'
import { diagnoseTopic } from './diagnose.ts'
import { createPublish } from './publish.ts'
import { topicTap } from './tap.ts'
import {
  type Attributes,
  countConfirmed,
  endpointLabel,
  listSubscriptions,
  type Topic,
  topicAttributes,
} from './topic.ts'
import { startWebhook } from './webhook/server.ts'

async function describeTopic(topic: Topic, signal: AbortSignal): Promise<DestinationDetails> {
  const [attributes, subscriptions] = await Promise.all([
    topicAttributes(topic, signal),
    unless(['forbidden'], listSubscriptions(topic, signal)),
  ])
  const rows = subscriptions?.map((subscription) => [
    subscription.protocol,
    endpointLabel(subscription),
    subscription.pending ? 'pending' : 'confirmed',
    subscription.attributes?.FilterPolicy,
    subscription.attributes && (subscription.attributes.RawMessageDelivery === 'true' ? 'yes' : 'no'),
  ])
  return {
    settings: settingRows({
      Type: topic.fifo ? 'FIFO' : 'Standard',
      'Display name': attributes.DisplayName,
      'Signature version': attributes.SignatureVersion,
      'Content-based deduplication': attributes.ContentBasedDeduplication,
      Encryption: attributes.KmsMasterKeyId,
      ARN: topic.arn,
    }),
    tables: rows
      ? [table('Subscriptions', ['Protocol', 'Endpoint', 'State', 'Filter policy', 'Raw delivery'], rows)]
      : [],
    routes: (subscriptions ?? []).map(
      (subscription): Route => ({
        from: topic.name,
        to:
          subscription.protocol === 'sqs'
            ? `SQS queue ${nameInArn(subscription.endpoint)}`
            : endpointLabel(subscription),
        kind: 'subscription',
        label: subscription.pending ? 'pending' : subscription.attributes?.FilterPolicy && 'filtered',
      }),
    ),
  }
}

/** `attributes` is empty for an identity that may not read them. */
export function topicEndpoint(
  topic: Topic,
  attributes: Attributes,
  host: ProviderHost,
  webhookSecret: string | undefined,
): Endpoint {
  return {
    name: topic.name,
    kind: 'topic',
    publish: createPublish(topic, attributes),
    tap: topicTap(topic, host),
    // A FIFO topic delivers only to queues.
    webhook: topic.fifo
      ? undefined
      : { start: (options, events) => startWebhook(topic, webhookSecret, options, events) },
    stats: async (_, { signal }) => ({ consumers: await unless(['forbidden'], countConfirmed(topic, signal)) }),
    describe: ({ signal }) => describeTopic(topic, signal),
    diagnose: (evidence, { signal }) => diagnoseTopic(topic, evidence, signal),
  }
}
