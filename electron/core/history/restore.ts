import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Call } from '../call.ts'
import { confirm } from '../call.ts'
import { withSpool } from '../files/message-spool.ts'
import { openPlace, placeLabel } from '../places.ts'
import { allow } from '../policy.ts'
import type { Verb } from '../transfer/ledger.ts'
import { Ledger } from '../transfer/ledger.ts'
import { replay } from '../transfer/replay.ts'
import { counted } from '../wording.ts'

const RESTORE: Verb = { done: 'Restored', planned: 'restore', removes: false }

export async function restore(input: ParsedInput<'journal.restore'>, call: Call): Promise<TransferReport> {
  const { journal, connections } = call.services
  const { dryRun } = input
  const entry = journal.entry(input.entry)
  if (!input.connection && !connections.all().some(({ id }) => id === entry.connectionId)) {
    throw new Failure(
      'invalid-input',
      `These came from ${entry.connection}, which is not a saved connection.`,
      'Name the connection again, with -c.',
    )
  }
  const { connection = entry.connectionId, destination = entry.destination } = input
  if (!dryRun) allow(call.caller, connections.find(connection), 'write')
  const opened = await openPlace(call, { connection, destination })
  const { publish, fedBy } = opened.endpoint
  const target = publish || !fedBy ? opened : await openPlace(call, { connection, destination: fedBy })
  if (!target.endpoint.publish) {
    throw new Failure(
      'unsupported',
      `${placeLabel(target)} cannot be sent to.`,
      'Name another destination, or open the entry and replay its messages.',
    )
  }
  const points = [
    target.connection.id !== entry.connectionId && `They were deleted from ${entry.connection}, not from there.`,
    target !== opened && target.endpoint.kind !== 'queue' && `Everything else that reads ${fedBy} gets them again too.`,
    entry.restoredAt && 'They have been restored once, so this makes duplicates.',
  ].filter((point) => typeof point === 'string')
  if (!dryRun) confirm(call, `Restore ${counted(entry.count)} to ${placeLabel(target)}?`, points)

  return withSpool(async (spool) => {
    for await (const batch of journal.messages(entry)) spool.add(batch)
    const report = await replay(call, spool, target, new Ledger(call), { verb: RESTORE, dryRun })
    if (report.sent > 0) journal.markRestored(entry.id)
    return report
  })
}
