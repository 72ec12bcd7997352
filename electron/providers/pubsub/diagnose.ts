import type { CheckResults } from '../../../shared/model/findings.ts'
import { nearRetention, runChecks, type Verdict } from '../common/checks.ts'
import { durationText } from '../common/time.ts'
import type { Evidence } from '../contract.ts'
import type { Project } from './project.ts'
import type { Subscription } from './protocol.ts'

const DELETED_TOPIC = '_deleted-topic_'
const DEFAULT_RETENTION_SECONDS = 7 * 86_400

function cutOff({ topic, detached }: Subscription): Verdict {
  if (!detached && topic !== DELETED_TOPIC) return []
  const evidence = [detached ? 'It has been detached.' : 'Its topic has been deleted.']
  const nextStep = 'Create it anew. A new topic of the same name does not take it back.'
  return [{ severity: 'problem', title: 'The subscription gets no more messages', evidence, nextStep }]
}

function deadlineTooShort({ ackDeadlineSeconds }: Subscription, { processingSeconds }: Evidence): Verdict {
  if (processingSeconds === undefined) return { skipped: 'No processing time was given.' }
  if (processingSeconds < ackDeadlineSeconds) return []
  return [
    {
      severity: 'warning',
      title: 'The ack deadline ends before the handler does',
      evidence: [
        `It is ${durationText(ackDeadlineSeconds)}, and the handler takes ${durationText(processingSeconds)}.`,
      ],
      nextStep: "Raise it, unless the consumer extends its leases, as Google's streaming clients do.",
    },
  ]
}

async function unsubscribed(project: Project, topic: string | undefined, signal: AbortSignal): Promise<Verdict> {
  if (!topic || (await project.subscribersOf(topic, signal)).length > 0) return []
  const name = project.nameOf(topic)
  const nextStep = 'Create a subscription for it. What is published before then reaches nobody.'
  return [
    { severity: 'problem', title: `${name} has no subscription`, evidence: ['Pub/Sub lists none for it.'], nextStep },
  ]
}

export function diagnoseTopic(project: Project, topic: string, signal: AbortSignal): Promise<CheckResults> {
  return runChecks({ 'no-subscription': () => unsubscribed(project, topic, signal) })
}

export async function diagnoseSubscription(
  project: Project,
  path: string,
  evidence: Evidence,
  signal: AbortSignal,
): Promise<CheckResults> {
  const subscription = await project.subscription(path, signal)
  const retention = subscription.messageRetentionDuration?.seconds ?? DEFAULT_RETENTION_SECONDS
  return runChecks({
    'cut-off': () => cutOff(subscription),
    'ack-deadline-too-short': () => deadlineTooShort(subscription, evidence),
    'dead-letters-lost': () => unsubscribed(project, subscription.deadLetterPolicy?.deadLetterTopic, signal),
    'near-retention': () => nearRetention(evidence, retention, 'Consume them, or raise the retention duration.'),
  })
}
