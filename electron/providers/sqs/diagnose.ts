import type { CheckResults } from '../../../shared/model/findings.ts'
import type { Message } from '../../../shared/model/message.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import type { AwsAccount } from '../common/aws/account.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { deliveryObstacles } from '../common/aws/queue-policy.ts'
import { bodyAs } from '../common/bytes.ts'
import {
  deliveryCounts,
  type Found,
  keepsFailing,
  NO_MESSAGES_SEEN,
  nearRetention,
  poisonMessages,
  runChecks,
  type Verdict,
} from '../common/checks.ts'
import { durationText } from '../common/time.ts'
import type { Evidence } from '../contract.ts'
import { deadLetterSources } from './list.ts'
import { feedingTopics } from './neighbours.ts'
import { type Queue, type QueueAttributes, readAttributes, redrivePolicy } from './queue.ts'

const LONG_VISIBILITY_SECONDS = 600
const IN_FLIGHT_QUOTA = 120_000
const SAME_PUBLISH_MS = 5_000

function longVisibility({ stats }: Evidence, seconds: number): Verdict {
  if (!stats.inFlight || seconds < LONG_VISIBILITY_SECONDS) return []
  return [
    {
      severity: 'warning',
      title: 'Messages are in flight under a long visibility timeout',
      evidence: [`${stats.inFlight} in flight.`, `The visibility timeout is ${durationText(seconds)}.`],
      nextStep: 'If their consumer died, they stay hidden that long. Shorten the timeout, and extend it while working.',
    },
  ]
}

function shortVisibility({ processingSeconds }: Evidence, seconds: number): Verdict {
  if (processingSeconds === undefined) return { skipped: "The handler's processing time was not given." }
  if (processingSeconds < seconds) return []
  return [
    {
      severity: 'problem',
      title: 'The visibility timeout is shorter than the processing time',
      evidence: [
        `Processing takes ${durationText(processingSeconds)}.`,
        `The visibility timeout is ${durationText(seconds)}.`,
      ],
      nextStep:
        'A message comes back while it is still being handled. Raise the timeout well above the processing time.',
    },
  ]
}

function blockedGroups({ messages, stats }: Evidence): Verdict {
  const groups = [...Map.groupBy(messages, ({ groupId }) => groupId)]
  const found = groups.flatMap(([group, [head, ...behind]]): Found[] => {
    if (!head || !keepsFailing(head) || (behind.length === 0 && (stats.depth ?? 0) <= messages.length)) return []
    return [
      {
        severity: 'problem',
        title: `FIFO group ${group} is blocked by its first message`,
        evidence: deliveryCounts([head]),
        nextStep: 'Nothing behind it is handled until it is deleted. Fix the consumer, or dead-letter that message.',
      },
    ]
  })
  if (found.length > 0 || !stats.inFlight || !stats.depth) return found
  return [
    {
      severity: 'warning',
      title: 'Waiting messages may be blocked behind the head of their FIFO group',
      evidence: [`${stats.inFlight} in flight.`, `${stats.depth} waiting.`],
      nextStep:
        'A group yields nothing while one of its messages is in flight. If this lasts, look at the consumer holding it.',
    },
  ]
}

function inFlightQuota({ stats }: Evidence): Verdict {
  if ((stats.inFlight ?? 0) < IN_FLIGHT_QUOTA * 0.9) return []
  return [
    {
      severity: 'problem',
      title: 'The queue is at or near its in-flight quota',
      evidence: [`${stats.inFlight} in flight, of about ${IN_FLIGHT_QUOTA} allowed.`],
      nextStep: 'At the quota, receives return nothing. Make consumers delete what they have handled.',
    },
  ]
}

interface Envelope {
  readonly Type?: string
  readonly Message?: string
  readonly TopicArn?: string
  readonly Timestamp?: string
}

function envelopeOf({ body }: Message): Envelope[] {
  const envelope = tryParseJson(bodyAs('utf8', body)) as Envelope | null | undefined
  return envelope?.Type === 'Notification' && typeof envelope.TopicArn === 'string' ? [envelope] : []
}

/** The same content at the same moment through two topics. Equal bodies alone prove nothing. */
function doubleSubscription({ messages }: Evidence): Verdict {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  const topics = new Set<string>()
  for (const [first, ...others] of Map.groupBy(messages.flatMap(envelopeOf), ({ Message }) => Message).values()) {
    for (const { TopicArn, Timestamp } of others) {
      const apart = Math.abs(Date.parse(Timestamp ?? '') - Date.parse(first?.Timestamp ?? ''))
      if (TopicArn !== first?.TopicArn && apart <= SAME_PUBLISH_MS)
        topics.add(String(first?.TopicArn)).add(String(TopicArn))
    }
  }
  if (topics.size === 0) return []
  return [
    {
      severity: 'problem',
      title: 'The same notification arrives through more than one subscription',
      evidence: [...topics].map((arn) => `It came through topic ${nameInArn(arn)}.`),
      nextStep: 'Remove one of the subscriptions, or give them filter policies that do not overlap.',
    },
  ]
}

export function diagnoseQueue(
  account: AwsAccount,
  queue: Queue,
  evidence: Evidence,
  signal: AbortSignal,
): Promise<CheckResults> {
  let reading: Promise<QueueAttributes> | undefined
  const attributes = (): Promise<QueueAttributes> => (reading ??= readAttributes(queue, signal))
  const visibility = async (): Promise<number> => Number((await attributes()).VisibilityTimeout)
  return runChecks({
    'long-visibility': async () => longVisibility(evidence, await visibility()),
    'short-visibility': async () => shortVisibility(evidence, await visibility()),
    'fifo-group-blocked': () => (queue.fifo ? blockedGroups(evidence) : []),
    'in-flight-quota': () => inFlightQuota(evidence),
    'double-subscription': () => doubleSubscription(evidence),
    async 'poison-message'() {
      // A dead-letter queue's messages are expected to have failed.
      if (redrivePolicy(await attributes()) || (await deadLetterSources(queue, signal)).length > 0) return []
      return poisonMessages(evidence, 'Give the queue a redrive policy, or move that message out of the way.')
    },
    async 'near-retention'() {
      const retention = Number((await attributes()).MessageRetentionPeriod)
      return nearRetention(evidence, retention, 'SQS deletes them then. Export them, or raise the retention period.')
    },
    async 'queue-policy'() {
      const { QueueArn = '', ...rest } = await attributes()
      const topics = await feedingTopics(account, queue, QueueArn, signal)
      return topics.flatMap((topicArn) => deliveryObstacles(rest, QueueArn, topicArn))
    },
  })
}
