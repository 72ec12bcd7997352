import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import { capability, openPlace, statsIfAny } from '../places.ts'
import { scan } from '../reading/scan.ts'
import { Tally } from '../reading/tally.ts'
import { counted } from '../wording.ts'
import { SelectedRows } from './selected-rows.ts'

export async function deleteRows(
  input: ParsedInput<'messages.delete'>,
  call: Call,
): Promise<CommandOutput<'messages.delete'>> {
  const opened = await openPlace(call, input)
  capability(opened, 'receive')
  const selected = await SelectedRows.of(call, opened, input.selection)
  const { count, bytes, isUnreadable } = selected
  if (selected.remaining > 0) await call.services.risks.check(call, opened)
  const keep = await prepareDelete(call, opened, { what: counted(count), bytes, isUnreadable, explicit: false })
  const tally = new Tally(call)
  tally.about = (await statsIfAny(call, opened)).depth

  keep(selected.held.flatMap(({ delivery }) => delivery?.message ?? []))
  const settled = await call.services.leases.settle(selected.held, 'ack')
  for (const { error } of settled) if (error) tally.note(error.message)
  let deleted = settled.filter(({ error }) => !error).length

  await scan(call, opened, tally, {
    wanted: () => selected.remaining,
    filtered: true,
    streaming: false,
    async onBatch(batch, holding) {
      tally.examined += batch.length
      const found = batch.filter(({ message }) => selected.accepts(message))
      keep(found.map(({ message }) => message))
      for (const [index, result] of (await holding.settle(found, 'ack')).entries()) {
        if (!result.ok) {
          tally.note(result.error.message)
          continue
        }
        deleted++
        selected.markRemoved(found[index]?.message as Message)
      }
    },
  })
  selected.explain(tally)
  if (tally.shortfall) tally.note(tally.shortfall.reason)
  return { deleted, failed: count - deleted, notes: tally.notes }
}
