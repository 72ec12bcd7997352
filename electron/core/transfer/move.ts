import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import type { Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { type Call, confirm } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import { compileEdit } from '../payload/edit.ts'
import { bodyHash } from '../payload/identity.ts'
import { capability, type Opened, openPlace, placeLabel, productionPoints, statsIfAny } from '../places.ts'
import { lensFor } from '../reading/lens.ts'
import { look } from '../reading/look.ts'
import { Picker } from '../reading/picker.ts'
import type { MoveJob } from './carry-out.ts'
import { carryOut } from './carry-out.ts'
import { handOver } from './hand-over.ts'
import { InTransit } from './in-transit.ts'
import { Ledger, type Verb } from './ledger.ts'
import { Mover } from './mover.ts'
import { Pace } from './pace.ts'
import { checkedTarget, keepsNothing, originRouter } from './router.ts'
import { SelectedRows } from './selected-rows.ts'

export type MoveInput = ParsedInput<'transfer.redrive'>

export const MOVE: Verb = { done: 'Moved', planned: 'move', removes: true }
export const REDRIVE: Verb = { done: 'Redrove', planned: 'redrive', removes: true }

const FLEETING = 'The target keeps nothing: a message that no subscriber takes, or that a filter drops, is gone.'

/** A move, or without a target a redrive. This checks and asks; `carryOut` takes the messages. */
export async function move(call: Call, input: MoveInput, verb: Verb): Promise<TransferReport> {
  const source = await openPlace(call, input)
  capability(source, 'receive')
  const target = input.target && checkedTarget(await openPlace(call, input.target, { mustExist: true }))
  const ledger = new Ledger(call)
  if (input.handOver) return handOver(call, input, source, target, ledger)

  const destination = target ? placeLabel(target) : 'where they came from'
  const question = `${verb === MOVE ? 'Move' : 'Redrive'} messages from ${placeLabel(source)} to ${destination}?`
  const lens = lensFor(call, source)
  const selected = input.selection && (await SelectedRows.of(call, source, input.selection))
  if (input.edit?.content !== undefined && selected?.count !== 1) {
    throw new Failure(
      'invalid-input',
      'Edited content replaces exactly one selected message.',
      'Select one, or set fields instead.',
    )
  }
  const picker = selected
    ? new Picker(ledger.tally, selected.remaining, selected.accepts)
    : Picker.of(ledger.tally, lens, input)
  const isFleeting = target !== undefined && (await keepsNothing(call, target))
  const takesFromQueue = !input.dryRun && picker.max > 0
  const stats = takesFromQueue ? await statsIfAny(call, source) : {}
  if (!input.dryRun) {
    if (takesFromQueue) await checkRisk(call, source, target, picker, stats)
    confirm(call, question, [...productionPoints(source, target), ...(isFleeting ? [FLEETING] : [])])
  }

  const inTransit = new InTransit(call.services.store, source.key)
  const keepsOriginals = (input.edit || isFleeting) && !input.dryRun
  const mover = new Mover(call, {
    source,
    lens,
    ledger,
    question,
    inTransit,
    route: target ? () => target : await originRouter(call, source, input.connection),
    rules: {
      editor: input.edit && compileEdit(input.edit),
      onEdit: input.dryRun ? (before, after) => ledger.preview(before, after) : undefined,
      onNote: ledger.tally.note,
    },
    pace: new Pace(input.perSecond, call.signal),
    keep: keepsOriginals ? await prepareDelete(call, source, { what: 'the originals', explicit: true }) : undefined,
    onMoved(messages) {
      for (const message of messages) selected?.markRemoved(message)
      if (verb === REDRIVE) call.services.marks.add('redriven', source.key, messages.map(bodyHash))
    },
  })
  const job: MoveJob = { input, source, stats, ledger, mover, picker, selected, inTransit }
  await (input.dryRun ? rehearse(call, job) : carryOut(call, job))
  return ledger.report(verb, input.dryRun, destination)
}

/** A plain move returns only what fails, so it asks only once a message has come back to the brink. */
async function checkRisk(
  call: Call,
  source: Opened,
  target: Opened | undefined,
  picker: Picker,
  { depth }: Stats,
): Promise<void> {
  // Between providers, the question about losses is likely, and asking it returns the first messages.
  const mayAsk = target && target.connection.provider !== source.connection.provider && !call.consent.confirmed
  // With no count to go by, all of them are held before the first is sent.
  const holdsAll = depth === undefined
  const { risks } = call.services
  await (picker.filtered || mayAsk || holdsAll ? risks.check(call, source) : risks.checkIfNear(call, source))
}

/** Chosen rows are rehearsed on their captured copies, which costs no receive. */
async function rehearse(call: Call, { input, source, ledger, mover, picker }: MoveJob): Promise<void> {
  const onMessages = async (messages: readonly Message[]): Promise<void> => {
    const planned = await mover.plan(messages.map((message) => ({ message })))
    for (const loss of planned.flatMap(({ losses }) => losses)) ledger.losses.add(loss)
  }
  if (!input.selection) return look(call, source, ledger.tally, { picker, onMessages })
  for await (const { messages } of call.services.captures.read(call.caller, input.selection)) await onMessages(messages)
}
