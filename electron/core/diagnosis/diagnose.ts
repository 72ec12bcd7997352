import type { Diagnosis } from '../../../shared/commands/diagnosis.ts'
import type { ParsedInput } from '../../../shared/commands/index.ts'
import { toProblem } from '../../../shared/model/errors.ts'
import type { CheckResults, SkippedCheck } from '../../../shared/model/findings.ts'
import type { Call } from '../call.ts'
import { bodyHash } from '../payload/identity.ts'
import { parsePath } from '../payload/path.ts'
import { compileSchema } from '../payload/schema.ts'
import { openPlace } from '../places.ts'
import { lensFor } from '../reading/lens.ts'
import { diedAgain, groupDeadLetters, schemaFailures } from './dead-letters.ts'
import { distinctMessages } from './evidence.ts'
import { repeatChecks } from './repeats.ts'
import { writeReport } from './report.ts'
import { gatherSights } from './sights.ts'
import { stuckChecks } from './stuck.ts'

export async function diagnose(input: ParsedInput<'diagnose.run'>, call: Call): Promise<Diagnosis> {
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

  const sights = await gatherSights(call, opened, input, (reason) => skipped.push({ check: 'later-messages', reason }))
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
