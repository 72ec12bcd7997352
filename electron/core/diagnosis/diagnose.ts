import type { Diagnosis } from '../../../shared/commands/diagnosis.ts'
import type { ParsedInput } from '../../../shared/commands/index.ts'
import { toProblem } from '../../../shared/model/errors.ts'
import type { CheckResults, SkippedCheck } from '../../../shared/model/findings.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Call } from '../call.ts'
import { readMessages } from '../files/import/index.ts'
import { bodyHash } from '../payload/identity.ts'
import { parsePath } from '../payload/path.ts'
import { compileSchema } from '../payload/schema.ts'
import { type Opened, openPlace } from '../places.ts'
import { look } from '../reading/look.ts'
import { lensFor, Picker } from '../reading/picker.ts'
import { Tally } from '../reading/tally.ts'
import { diedAgain, groupDeadLetters, schemaFailures } from './dead-letters.ts'
import { distinctMessages, type Sight } from './evidence.ts'
import { repeatChecks } from './repeats.ts'
import { writeReport } from './report.ts'
import { stuckChecks } from './stuck.ts'

type DiagnoseInput = ParsedInput<'diagnose.run'>

export async function diagnose(input: DiagnoseInput, call: Call): Promise<Diagnosis> {
  const { preferences, leases, marks, redactor } = call.services
  const opened = await openPlace(call, input)
  const { endpoint } = opened
  const saved = preferences.get(opened.connection.id, endpoint.name)
  const { businessKey = saved.businessKey, schema = saved.schema, processingSeconds, routingKey } = input
  for (const path of [businessKey, input.sequencePath]) if (path) parsePath(path)
  const validate = schema ? compileSchema(schema) : undefined

  const skipped: SkippedCheck[] = []
  const attempt = async <T>(check: string, work: Promise<T> | undefined): Promise<T | undefined> =>
    work?.catch((error: unknown) => void skipped.push({ check, reason: toProblem(error).message }))
  // The counts are read before any peek of ours can disturb them.
  const [counts = {}, details, feeders = []] = await Promise.all([
    attempt('statistics', endpoint.stats?.({ thorough: true }, call)),
    attempt('routes', endpoint.describe?.(call)),
    attempt('dead-letter-sources', endpoint.deadLetterSources?.(call)),
  ])
  const held = leases.heldAt(opened.key)
  const stats = { ...counts, inFlight: counts.inFlight === undefined ? undefined : Math.max(0, counts.inFlight - held) }

  const sights = await gather(call, opened, input, skipped)
  const seen = distinctMessages(call, opened, lensFor(call, opened), sights ?? [])
  const holdsDeadLetters = feeders.length > 0 || (seen.length > 0 && seen.every(({ message }) => message.deadLetter))
  const messages = seen.map(({ message }) => message)
  const isQueue = endpoint.kind === 'queue' || endpoint.kind === 'subscription'
  const results: (CheckResults | undefined)[] = [
    stuckChecks({ stats, isQueue, holdsDeadLetters, seenCount: input.file ? undefined : sights?.length }),
    await attempt('broker-rules', endpoint.diagnose?.({ messages, stats, processingSeconds, routingKey }, call)),
    seen.length > 0
      ? repeatChecks(seen, {
          ...input,
          businessKey,
          visibilitySeconds: endpoint.receive?.visibility?.defaultSeconds,
          holdsDeadLetters,
        })
      : {
          findings: [],
          skipped: [{ check: 'repeats', reason: 'No messages were seen. Peek first, or give a file of them.' }],
        },
  ]
  const findings = [
    ...results.flatMap((result) => result?.findings ?? []),
    ...diedAgain(seen, marks.find('redriven', opened.key, messages.map(bodyHash))),
    ...schemaFailures(seen, validate),
  ].toSorted((left, right) => Number(right.severity === 'problem') - Number(left.severity === 'problem'))

  const diagnosis = {
    ...redactor.value({
      findings,
      skipped: [...results.flatMap((result) => result?.skipped ?? []), ...skipped],
      routes: details?.routes ?? [],
    }),
    stats,
    examined: seen.length,
    deadLetterGroups: holdsDeadLetters
      ? groupDeadLetters(seen, validate, feeders.length === 1 ? feeders[0] : undefined)
      : [],
  }
  return { ...diagnosis, report: writeReport(opened, diagnosis, input.includeBodies ? seen : []) }
}

/** Undefined when there was no look at all, which differs from a look that found nothing. */
async function gather(
  call: Call,
  opened: Opened,
  input: DiagnoseInput,
  skipped: SkippedCheck[],
): Promise<Sight[] | undefined> {
  if (!input.capture && !input.file && !input.peek) return undefined
  const { captures } = call.services
  const sights: Sight[] = []
  let bytes = 0
  const hasRoom = (added: readonly Sight[]): boolean => {
    sights.push(...added)
    for (const { message } of added) bytes += message.body?.length ?? 0
    if (sights.length < LIMITS.scannedMessages && bytes < LIMITS.scannedBytes / 4) return true
    skipped.push({ check: 'later-messages', reason: `Only the first ${sights.length} messages were examined.` })
    return false
  }

  if (input.capture) {
    const capture = captures.get(call.caller, input.capture)
    const rows = Array.from({ length: capture.status.total }, (_, row) => row).filter(
      (row) => !capture.removed.has(row),
    )
    for await (const batch of captures.read(call.caller, { capture: capture.id, rows })) {
      const added = batch.messages.map((message, index): Sight => {
        const row = batch.rows[index] as number
        const lookNumber = capture.looks.findLastIndex((each) => each.row <= row)
        return { message, row, look: lookNumber, lookedAt: capture.looks[lookNumber]?.at ?? 0 }
      })
      if (!hasRoom(added)) break
    }
  }
  if (input.file) {
    for await (const batch of readMessages(input.file, (text) => call.report({ type: 'note', text }))) {
      if (!hasRoom(batch.map(({ message }) => ({ message, look: -1, lookedAt: 0 })))) break
    }
  }
  if (input.peek) {
    const tally = new Tally(call)
    const lookedAt = Date.now()
    await look(call, opened, tally, {
      picker: new Picker(tally, Math.min(input.peek, LIMITS.scannedMessages)),
      onMessages: (messages) => sights.push(...messages.map((message) => ({ message, look: -2, lookedAt }))),
    })
    if (tally.shortfall) skipped.push({ check: 'later-messages', reason: tally.shortfall.reason })
  }
  return sights
}
