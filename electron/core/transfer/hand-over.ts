import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { type Call, confirm } from '../call.ts'
import { capability, type Opened, placeLabel, productionPoints, statsIfAny } from '../places.ts'
import type { Ledger } from './ledger.ts'
import type { MoveInput } from './move.ts'

const VERB = { done: 'Handed over', planned: 'hand over', removes: true }

/** Starts the broker's own move, which goes on after we quit. */
export async function handOver(
  call: Call,
  input: MoveInput,
  source: Opened,
  target: Opened | undefined,
  ledger: Ledger,
): Promise<TransferReport> {
  capability(source, 'handOver')
  if (input.where || input.max || input.selection || input.edit) {
    throw new Failure(
      'invalid-input',
      'The broker’s own move takes the whole queue, unedited.',
      'Leave out the filter, count and edits, or let Queuelens move them.',
    )
  }
  if (target && (target.connection.id !== source.connection.id || target.key === source.key)) {
    throw new Failure(
      'invalid-input',
      'The broker’s own move needs another queue on the same connection.',
      'Let Queuelens move the messages.',
    )
  }
  const destination = target ? placeLabel(target) : 'where they came from'
  ledger.matched = (await statsIfAny(call, source)).depth ?? 0
  if (input.dryRun) return ledger.report(VERB, true, destination)
  confirm(call, `Have the broker move everything in ${placeLabel(source)} to ${destination}?`, productionPoints(source))
  const started = await source.endpoint.handOver?.({ target: target?.endpoint.name, perSecond: input.perSecond }, call)
  return { ...ledger.report(VERB, false, destination), summary: call.services.redactor.text(started ?? '') }
}
