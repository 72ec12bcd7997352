import type { CheckResults } from '../../../shared/model/findings.ts'
import { parseArn } from '../common/aws/arn.ts'
import { deliveryObstacles } from '../common/aws/queue-policy.ts'
import { type Found, runChecks, type Verdict } from '../common/checks.ts'
import { unless } from '../common/failures.ts'
import type { Evidence } from '../contract.ts'
import { passesFilter } from './filter-policy.ts'
import { sqsBeside } from './sqs-beside.ts'
import { TAP_PREFIX } from './tap.ts'
import { endpointLabel, listSubscriptions, type Subscription, type Topic } from './topic.ts'

function pending(subscription: Subscription): Found {
  return {
    severity: 'problem',
    title: 'A subscription is still pending confirmation',
    evidence: [`${endpointLabel(subscription)} (${subscription.protocol}) has not confirmed.`],
    nextStep: 'It gets nothing until it visits the SubscribeURL. Subscribe it again to have that sent again.',
  }
}

function filteredOut(subscriptions: readonly Subscription[], { messages }: Evidence): Verdict {
  if (subscriptions.some(({ pending, attributes }) => !pending && !attributes))
    return { skipped: 'Some filter policies may not be read.' }
  const filtered = subscriptions.filter(({ attributes }) => attributes?.FilterPolicy)
  if (filtered.length > 0 && messages.length === 0) {
    return {
      skipped: `No messages have been seen to try against the filter policy of ${filtered.map(endpointLabel).join(', ')}.`,
    }
  }
  return filtered.flatMap((subscription): Found[] => {
    const { FilterPolicy = '{}', FilterPolicyScope } = subscription.attributes ?? {}
    const refused = messages.filter((message) => !passesFilter(FilterPolicy, FilterPolicyScope, message))
    if (refused.length === 0) return []
    return [
      {
        severity: refused.length === messages.length ? 'problem' : 'warning',
        title: `The filter policy of ${endpointLabel(subscription)} keeps messages out`,
        evidence: [
          `It refuses ${refused.length} of the ${messages.length} seen.`,
          `On ${FilterPolicyScope ?? 'MessageAttributes'}: ${FilterPolicy}`,
        ],
        nextStep: "If they should arrive, change the policy or the publisher's attributes.",
      },
    ]
  })
}

/** SNS refuses an exact repeat, but not the same handler under another scheme, query or function version. */
function doubled(subscriptions: readonly Subscription[]): Found[] {
  const handler = (subscription: Subscription): string =>
    endpointLabel(subscription)
      .replace(/^https?:|\/+$/g, '')
      .replace(/(:function:[^:]+):.*/, '$1')
  const confirmed = subscriptions.filter((subscription) => !subscription.pending)
  const byHandler = Map.groupBy(
    confirmed,
    (subscription) => `${handler(subscription)} ${subscription.attributes?.FilterPolicy}`,
  )
  return [...byHandler.values()]
    .filter((group) => group.length > 1)
    .map((group) => ({
      severity: 'problem',
      title: 'One endpoint is subscribed more than once, so it gets every message more than once',
      evidence: group.map((subscription) => `${endpointLabel(subscription)} (${subscription.protocol})`),
      nextStep: 'Remove all but one of these subscriptions.',
    }))
}

async function queueObstacles(topic: Topic, { endpoint }: Subscription, abortSignal: AbortSignal): Promise<Found[]> {
  const arn = parseArn(endpoint)
  if (arn?.region !== topic.sns.region) throw new Error(`The queue ${endpoint} is in another region.`)
  const sqs = await sqsBeside(topic)
  const input = { QueueName: arn.name, QueueOwnerAWSAccountId: arn.account }
  const found = await unless(
    ['not-found'],
    sqs.call('sqs:GetQueueUrl', (client) => client.getQueueUrl(input, { abortSignal })),
  )
  if (!found) {
    const title = `The subscribed queue ${arn.name} does not exist, or cannot be seen`
    return [
      { severity: 'warning', title, evidence: [endpoint], nextStep: 'If it was deleted, remove its subscription.' },
    ]
  }
  const { Attributes = {} } = await sqs.call('sqs:GetQueueAttributes', (client) =>
    client.getQueueAttributes({ QueueUrl: found.QueueUrl, AttributeNames: ['All'] }, { abortSignal }),
  )
  return deliveryObstacles(Attributes, endpoint, topic.arn)
}

export function diagnoseTopic(topic: Topic, evidence: Evidence, signal: AbortSignal): Promise<CheckResults> {
  let listing: Promise<Subscription[]> | undefined
  const subscriptions = async (): Promise<Subscription[]> => {
    listing ??= listSubscriptions(topic, signal)
    return (await listing).filter(({ endpoint }) => !endpoint.includes(`:${TAP_PREFIX}`))
  }
  return runChecks({
    async 'no-subscription'() {
      if ((await subscriptions()).length > 0) return []
      const nextStep = 'Whatever is published is dropped. Subscribe a queue or an endpoint.'
      return [{ severity: 'problem', title: 'The topic has no subscription', evidence: ['None is listed.'], nextStep }]
    },
    'subscription-pending': async () =>
      (await subscriptions()).filter((subscription) => subscription.pending).map(pending),
    'subscription-filter': async () => filteredOut(await subscriptions(), evidence),
    'double-subscription': async () => doubled(await subscriptions()),
    async 'queue-policy'() {
      const queues = (await subscriptions()).filter(({ protocol }) => protocol === 'sqs')
      const checks = await Promise.allSettled(queues.map((queue) => queueObstacles(topic, queue, signal)))
      const found = checks.flatMap((check) => (check.status === 'fulfilled' ? check.value : []))
      const unread = checks.find((check) => check.status === 'rejected')
      if (unread && found.length === 0) throw unread.reason
      return found
    },
  })
}
