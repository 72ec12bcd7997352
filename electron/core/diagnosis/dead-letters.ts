import type { DeadLetterGroup } from '../../../shared/commands/diagnosis.ts'
import type { Finding } from '../../../shared/model/findings.ts'
import type { Mark } from '../history/marks.ts'
import { hasDiedAgain } from '../history/marks.ts'
import { bodyHash } from '../payload/identity.ts'
import type { Validator } from '../payload/schema.ts'
import { counted } from '../wording.ts'
import { nameOf, type Seen, some } from './evidence.ts'

const IDS_IN_A_FILTER = 500

function firstViolation(each: Seen, validate: Validator | undefined): string | undefined {
  const [violation] = validate?.(each.inspected.decoded) ?? []
  return violation && `${violation.shownPath} ${violation.message}`
}

/** `soleFeeder` is the origin of dead letters that name none. */
export function groupDeadLetters(
  seen: readonly Seen[],
  validate: Validator | undefined,
  soleFeeder: string | undefined,
): DeadLetterGroup[] {
  const byCause = Map.groupBy(seen, ({ message }) =>
    JSON.stringify([message.deadLetter?.reason, message.deadLetter?.origin]),
  )
  return [...byCause.values()]
    .flatMap((alike) => {
      const { reason, origin } = alike[0]?.message.deadLetter ?? {}
      const bySchemaFailure = Map.groupBy(alike, (each) => firstViolation(each, validate))
      return [...bySchemaFailure].map(
        ([schemaFailure, members]): DeadLetterGroup => ({
          reason,
          origin: origin ?? soleFeeder,
          schemaFailure,
          count: members.length,
          rows: members.flatMap(({ row }) => row ?? []),
          where:
            bySchemaFailure.size === 1
              ? `${equals('deadLetter.reason', reason)} and ${equals('deadLetter.origin', origin)}`
              : byIds(members),
        }),
      )
    })
    .sort((left, right) => right.count - left.count)
}

function equals(path: string, value: string | undefined): string {
  return value === undefined ? `not ${path} exists` : `${path} = ${JSON.stringify(value)}`
}

function byIds(seen: readonly Seen[]): string | undefined {
  const ids = seen.map(({ message }) => message.id)
  return ids.length > IDS_IN_A_FILTER || ids.includes(undefined)
    ? undefined
    : `messageId in (${ids.map((id) => JSON.stringify(id)).join(', ')})`
}

export function diedAgain(seen: readonly Seen[], redriven: ReadonlyMap<string, Mark>): Finding[] {
  const back = seen.filter(({ message, lookedAt }) => hasDiedAgain(redriven.get(bodyHash(message)), lookedAt))
  if (back.length === 0) return []
  return [
    {
      check: 'died-again',
      severity: 'problem',
      title: `${counted(back.length)} died again after a redrive`,
      evidence: some(back.map((each) => `${nameOf(each)} has the body of a message that was redriven from here`)),
      nextStep: 'Redriving again will not help. Fix the handler, or edit the messages and redrive those.',
    },
  ]
}

export function schemaFailures(seen: readonly Seen[], validate: Validator | undefined): Finding[] {
  const lines = seen.flatMap((each) => {
    const violation = firstViolation(each, validate)
    return violation ? [`${nameOf(each)}: ${violation}`] : []
  })
  if (lines.length === 0) return []
  const title = `The schema refuses ${counted(lines.length)}`
  return [
    {
      check: 'schema-failure',
      severity: 'warning',
      title,
      evidence: some(lines),
      nextStep: 'Correct the producer, or edit and resend these.',
    },
  ]
}
