import type { Stats } from '../../../shared/model/destination.ts'
import type { CheckResults, Finding, SkippedCheck } from '../../../shared/model/findings.ts'
import { counted } from '../wording.ts'

export interface Situation {
  /** Without the messages that we hold, and without us as a consumer. */
  readonly stats: Stats
  readonly isQueue: boolean
  readonly holdsDeadLetters: boolean
  /** Undefined when the user has not looked. */
  readonly seenCount?: number
}

/** What the counts alone can tell, on any broker. */
export function stuckChecks({ stats, isQueue, holdsDeadLetters, seenCount }: Situation): CheckResults {
  const { depth = 0, inFlight = 0, delayed = 0, consumers } = stats
  const findings: Finding[] = []
  const skipped: SkippedCheck[] = []

  if (isQueue && consumers === undefined)
    skipped.push({ check: 'no-consumer', reason: 'The broker does not count its consumers.' })
  if (isQueue && consumers === 0 && depth > 0 && !holdsDeadLetters) {
    findings.push({
      check: 'no-consumer',
      severity: 'problem',
      title: 'Messages are waiting, and nothing is consuming them',
      evidence: [`${counted(depth)} waiting`, '0 consumers'],
      nextStep: 'Start the consumer, and check that it names this destination on this broker.',
    })
  }
  if (delayed > 0) {
    findings.push({
      check: 'delayed',
      severity: 'warning',
      title: 'Messages are waiting out a delay',
      evidence: [`${counted(delayed)} delayed`],
      nextStep:
        'They appear when the delay ends. If none is meant, check the queue’s delay and the one that the producer sets.',
    })
  }
  if (isQueue && seenCount === 0 && depth === 0 && inFlight > 0) {
    findings.push({
      check: 'another-consumer',
      severity: 'warning',
      title: 'Another consumer is taking the messages',
      evidence: [
        'Looking found none',
        `${counted(inFlight)} held by others`,
        ...(consumers ? [counted(consumers, 'consumer')] : []),
      ],
      nextStep: 'Each message goes to one consumer. Stop the other one, or give each its own queue.',
    })
  }
  return { findings, skipped }
}
