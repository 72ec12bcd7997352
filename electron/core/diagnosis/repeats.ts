import type { CheckResults, Finding, SkippedCheck } from '../../../shared/model/findings.ts'
import { compareNumbers } from '../filter/order.ts'
import { JSON_NUMBER } from '../payload/json-text.ts'
import { parsePath, textAt } from '../payload/path.ts'
import { oneLine } from '../payload/preview.ts'
import { counted } from '../wording.ts'
import { nameOf, type Seen, some } from './evidence.ts'

export interface RepeatOptions {
  readonly businessKey?: string
  readonly sequencePath?: string
  readonly processingSeconds?: number
  /** The broker's timeout, where it has one. */
  readonly visibilitySeconds?: number
  /** A dead letter's count is why it is here, and no fault of this queue. */
  readonly holdsDeadLetters: boolean
}

/** Why a message was handled twice. Equal bodies alone prove nothing, so they are never compared. */
export function repeatChecks(seen: readonly Seen[], options: RepeatOptions): CheckResults {
  const skipped: SkippedCheck[] = []
  const run = (
    check: string,
    path: string | undefined,
    lack: string,
    find: (path: string) => Finding | undefined,
  ): Finding | undefined => {
    if (path && seen.some(({ inspected }) => textAt(inspected.input, parsePath(path)) !== undefined)) return find(path)
    skipped.push({ check, reason: path ? `None of the messages has ${path}.` : lack })
    return undefined
  }
  const findings = [
    options.holdsDeadLetters ? undefined : redelivery(seen, options),
    doubleSubscription(seen),
    run('producer-duplicate', options.businessKey, 'No business key was given.', (path) =>
      producerDuplicates(seen, path),
    ),
    run('out-of-order', options.sequencePath, 'No path to a sequence number was given.', (path) =>
      outOfOrder(seen, path),
    ),
  ]
  return { findings: findings.filter((finding) => finding !== undefined), skipped }
}

function redelivery(
  seen: readonly Seen[],
  { processingSeconds, visibilitySeconds }: RepeatOptions,
): Finding | undefined {
  const repeated = seen.filter(({ wasRedelivered }) => wasRedelivered)
  if (repeated.length === 0) return undefined
  const isTooShort =
    processingSeconds !== undefined && visibilitySeconds !== undefined && visibilitySeconds <= processingSeconds
  const otherwise =
    visibilitySeconds === undefined
      ? 'The consumer fails, returns the message or disconnects before it acknowledges. Look for these ids in its log.'
      : 'The consumer never deletes them, or deletes with the handle of an earlier receive. Delete with the latest handle once the work is done.'
  return {
    check: 'redelivery',
    severity: 'problem',
    title: `The broker redelivered ${counted(repeated.length)}`,
    evidence: some(
      repeated.map(
        (each) =>
          `${nameOf(each)}: ${each.deliveries ? `delivered ${each.deliveries} times to others` : 'returned by a consumer'}`,
      ),
    ),
    nextStep: isTooShort
      ? `The visibility timeout (${visibilitySeconds} s) ends before processing does (${processingSeconds} s). Raise it, or extend it while working.`
      : otherwise,
  }
}

function envelopeId({ inspected }: Seen): string | undefined {
  return inspected.decoded.layers[0]?.id
}

function repeatsBy(seen: readonly Seen[], keyOf: (each: Seen) => string | undefined): [string, Seen[]][] {
  return [...Map.groupBy(seen, keyOf)].filter(
    (group): group is [string, Seen[]] => group[0] !== undefined && group[1].length > 1,
  )
}

function doubleSubscription(seen: readonly Seen[]): Finding | undefined {
  const groups = repeatsBy(seen, envelopeId)
  if (groups.length === 0) return undefined
  return {
    check: 'double-subscription',
    severity: 'problem',
    title: `${counted(groups.length, 'notification')} reached this queue more than once`,
    evidence: some(
      groups.map(([id, copies]) => `Published once as ${id}, and queued as ${copies.map(nameOf).join(', ')}`),
    ),
    nextStep: 'Look for a second subscription that leads to this queue, and remove it.',
  }
}

function producerDuplicates(seen: readonly Seen[], businessKey: string): Finding | undefined {
  const path = parsePath(businessKey)
  const groups = repeatsBy(seen, ({ inspected }) => textAt(inspected.input, path)).filter(
    ([key, copies]) => key !== 'null' && key !== '' && new Set(copies.map((each) => envelopeId(each) ?? each)).size > 1,
  )
  if (groups.length === 0) return undefined
  return {
    check: 'producer-duplicate',
    severity: 'problem',
    title: `The producer sent ${counted(groups.length, 'business key')} more than once`,
    evidence: some(
      groups.map(
        ([key, copies]) =>
          `${businessKey} = ${oneLine(key)} in ${copies.length} messages: ${some(copies.map(nameOf)).join(', ')}`,
      ),
    ),
    nextStep:
      'These are separate messages, so the broker did not repeat them. Look for a retry in the producer, and make the handler skip a key that it has seen.',
  }
}

/** Within each group or partition, in the order in which they were sent. */
function outOfOrder(seen: readonly Seen[], sequencePath: string): Finding | undefined {
  const path = parsePath(sequencePath)
  const lines: string[] = []
  for (const group of Map.groupBy(seen, ({ message }) => message.groupId ?? message.partition).values()) {
    const isLog = group.every(({ message }) => message.position !== undefined)
    let highest: string | undefined
    for (const each of isLog
      ? group
      : group.toSorted((left, right) => (left.message.sentAt ?? 0) - (right.message.sentAt ?? 0))) {
      const number = textAt(each.inspected.input, path)?.replace(/^0+(?=\d)/, '')
      if (number === undefined || !JSON_NUMBER.test(number)) continue
      if (highest !== undefined && compareNumbers(number, highest) < 0)
        lines.push(`${nameOf(each)} has ${number}, and comes after ${highest}`)
      else highest = number
    }
  }
  if (lines.length === 0) return undefined
  return {
    check: 'out-of-order',
    severity: 'warning',
    title: `${sequencePath} goes backwards in ${counted(lines.length)}`,
    evidence: some(lines),
    nextStep:
      'Send related messages from one producer under one group or key, or let the handler ignore an older number.',
  }
}
