import type { Destination, DestinationDetails, Route } from '../../../shared/model/destination.ts'
import { settingRows, table } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import { durationText } from '../common/time.ts'
import type { Endpoint, ProviderHost } from '../contract.ts'
import { diagnoseSubscription, diagnoseTopic } from './diagnose.ts'
import type { Project } from './project.ts'
import type { Subscription, Time, Topic } from './protocol.ts'
import { topicPublish } from './publish.ts'
import { createReceive } from './receive.ts'
import { topicTap } from './tap.ts'

const duration = (time: Time | null): string | undefined => (time ? durationText(time.seconds) : undefined)

export async function listProject(project: Project, signal: AbortSignal): Promise<Destination[]> {
  const [topics, subscriptions] = await Promise.all([
    project.listAll<Topic>('Publisher.ListTopics', project.path, signal),
    project.listAll<Subscription>('Subscriber.ListSubscriptions', project.path, signal),
  ])
  const deadLetterTopics = new Set(subscriptions.map(({ deadLetterPolicy }) => deadLetterPolicy?.deadLetterTopic))
  return [
    ...subscriptions.map(
      ({ name, topic, deadLetterPolicy, pushConfig, enableMessageOrdering }): Destination => ({
        name: project.nameOf(name),
        kind: 'subscription',
        badges: [...(pushConfig?.pushEndpoint ? ['push'] : []), ...(enableMessageOrdering ? ['ordered'] : [])],
        deadLetterTo: deadLetterPolicy ? project.nameOf(deadLetterPolicy.deadLetterTopic) : undefined,
        holdsDeadLetters: deadLetterTopics.has(topic),
      }),
    ),
    ...topics.map(({ name }): Destination => ({ name: project.nameOf(name), kind: 'topic' })),
  ]
}

function describeSubscription(project: Project, subscription: Subscription): DestinationDetails {
  const { deadLetterPolicy: policy, filter } = subscription
  const name = project.nameOf(subscription.name)
  const routes: Route[] = [
    { from: project.nameOf(subscription.topic), to: name, kind: 'subscription', label: filter || undefined },
  ]
  if (policy) routes.push({ from: name, to: project.nameOf(policy.deadLetterTopic), kind: 'dead-letter' })
  const settings = settingRows({
    topic: subscription.topic,
    ackDeadlineSeconds: subscription.ackDeadlineSeconds,
    messageRetentionDuration: duration(subscription.messageRetentionDuration),
    filter,
    enableMessageOrdering: subscription.enableMessageOrdering,
    enableExactlyOnceDelivery: subscription.enableExactlyOnceDelivery,
    maxDeliveryAttempts: policy?.maxDeliveryAttempts,
    // The rest of a push URL often holds a token.
    pushEndpoint: URL.parse(subscription.pushConfig?.pushEndpoint ?? '')?.origin,
  })
  return { settings, tables: [], routes }
}

export async function openSubscription(project: Project, path: string, signal: AbortSignal): Promise<Endpoint> {
  // The subscriber role may pull without being allowed to read the settings.
  const known = await unless(['forbidden'], project.subscription(path, signal))
  return {
    name: project.nameOf(path),
    kind: 'subscription',
    fedBy: known && project.nameOf(known.topic),
    orderedGroups: known?.enableMessageOrdering,
    receive: known?.pushConfig?.pushEndpoint ? undefined : createReceive(project, path, known),
    describe: async (ctx) => describeSubscription(project, await project.subscription(path, ctx.signal)),
    diagnose: (evidence, ctx) => diagnoseSubscription(project, path, evidence, ctx.signal),
  }
}

export async function openTopic(
  project: Project,
  path: string,
  host: ProviderHost,
  signal: AbortSignal,
): Promise<Endpoint> {
  const name = project.nameOf(path)
  const topic = await unless(['forbidden'], project.call<Topic>('Publisher.GetTopic', { name: path }, signal))
  return {
    name,
    kind: 'topic',
    tap: topicTap(project, path, host),
    publish: topicPublish(project, path),
    async describe(ctx) {
      const subscribers = (await project.subscribersOf(path, ctx.signal)).map((each) => project.nameOf(each))
      const retention = duration(topic?.messageRetentionDuration ?? null)
      return {
        settings: settingRows({ name: path, messageRetentionDuration: retention, kmsKeyName: topic?.kmsKeyName }),
        tables: [
          table(
            'Subscriptions',
            ['Name'],
            subscribers.map((each) => [each]),
          ),
        ],
        routes: subscribers.map((to) => ({ from: name, to, kind: 'subscription' })),
      }
    },
    diagnose: (_evidence, ctx) => diagnoseTopic(project, path, ctx.signal),
  }
}
