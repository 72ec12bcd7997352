import { toProblem } from '../../../shared/model/errors.ts'
import type { CheckResults, Finding, SkippedCheck } from '../../../shared/model/findings.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Evidence } from '../contract.ts'
import { durationText } from './time.ts'

export type Found = Omit<Finding, 'check'>
/** Findings, none when all is well, or why the check could not run. */
export type Verdict = readonly Found[] | { readonly skipped: string }

/** Runs each named check. One that throws is listed as skipped, with its cause. */
export async function runChecks(
  checks: Readonly<Record<string, () => Verdict | Promise<Verdict>>>,
): Promise<CheckResults> {
  const findings: Finding[] = []
  const skipped: SkippedCheck[] = []
  for (const [check, run] of Object.entries(checks)) {
    try {
      const verdict = await run()
      if ('skipped' in verdict) skipped.push({ check, reason: verdict.skipped })
      else findings.push(...verdict.map((found) => ({ check, ...found })))
    } catch (error) {
      skipped.push({ check, reason: toProblem(error).message })
    }
  }
  return { findings, skipped }
}

export const NO_MESSAGES_SEEN: Verdict = { skipped: 'No messages have been seen yet.' }

const FAILING_DELIVERIES = 3
const NEAR_THE_END = 0.8
const EXAMPLES = 5

export function keepsFailing(message: Message): boolean {
  return (message.deliveries ?? 0) >= FAILING_DELIVERIES
}

export function deliveryCounts(messages: readonly Message[]): string[] {
  return messages
    .slice(0, EXAMPLES)
    .map(({ id, deliveries }) => `${id ?? 'A message'} was delivered ${deliveries} times.`)
}

/** For a queue that is known to have no dead-letter route. */
export function poisonMessages({ messages }: Evidence, nextStep: string): Verdict {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  const failing = messages.filter(keepsFailing)
  if (failing.length === 0) return []
  const title = 'A message keeps failing, and there is no dead-letter queue to take it'
  return [{ severity: 'problem', title, evidence: deliveryCounts(failing), nextStep }]
}

export function nearRetention({ messages, stats }: Evidence, retentionSeconds: number, nextStep: string): Verdict {
  if (stats.depth === 0 && !stats.inFlight && messages.length === 0) return []
  const now = Date.now()
  const oldest = messages.reduce(
    (age, { sentAt }) => (sentAt === undefined ? age : Math.max(age, (now - sentAt) / 1000)),
    stats.oldestAgeSeconds ?? -1,
  )
  if (oldest < 0) return { skipped: "The oldest message's age is not known." }
  if (oldest < retentionSeconds * NEAR_THE_END) return []
  const evidence = [
    `The oldest is ${durationText(oldest)} old.`,
    `Messages are kept for ${durationText(retentionSeconds)}.`,
  ]
  return [{ severity: 'problem', title: 'Messages are near the end of their retention', evidence, nextStep }]
}

/** `prefetches` has one limit for each consumer, with zero for none. */
export function heldAtPrefetch({ stats }: Evidence, prefetches: readonly number[]): Verdict {
  if (prefetches.length === 0 || prefetches.includes(0) || !stats.depth) return []
  if (stats.inFlight === undefined) return { skipped: 'The broker has not reported its unacknowledged count yet.' }
  const limit = prefetches.reduce((sum, prefetch) => sum + prefetch)
  if (stats.inFlight < limit) return []
  return [
    {
      severity: 'problem',
      title: 'Every consumer holds as many unacknowledged messages as its prefetch allows',
      evidence: [`${stats.inFlight} unacknowledged, with a total prefetch of ${limit}.`, `${stats.depth} waiting.`],
      nextStep: 'If this lasts, the consumer is stuck or never acknowledges. Fix that, or restart it to free them.',
    },
  ]
}
