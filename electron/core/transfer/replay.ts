import type { Edit, TransferReport } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Adapted, Publish } from '../../providers/contract.ts'
import { pause } from '../../support/pause.ts'
import { type Call, confirm, UNCANCELLED } from '../call.ts'
import type { MessageSpool } from '../files/message-spool.ts'
import type { Stored } from '../files/record.ts'
import { perItem } from '../leases/settling.ts'
import { compileEdit } from '../payload/edit.ts'
import type { Lens } from '../payload/inspected.ts'
import { capability, type Opened, placeLabel, productionPoints } from '../places.ts'
import { counted } from '../wording.ts'
import { type CopyRules, copyOf } from './copy-of.ts'
import type { Ledger, Verb } from './ledger.ts'
import { Pace } from './pace.ts'

export interface ReplayOptions {
  readonly verb: Verb
  readonly dryRun: boolean
  readonly format?: Lens['format']
  readonly edit?: Edit
  readonly repeat?: number
  readonly perSecond?: number
  readonly keepSpacing?: boolean
  readonly keepEnvelope?: boolean
  /** Sends nothing if the target would refuse any one, so that running it again repeats none. */
  readonly allOrNothing?: boolean
}

/** The copy that the target would be sent. `number` counts the copies from 1. */
type Copier = (stored: Stored, number: number, observers?: CopyRules) => Adapted

/** Checks every message against the target, asks about what it cannot carry, and only then sends. */
export async function replay(
  call: Call,
  spool: MessageSpool,
  target: Opened,
  ledger: Ledger,
  options: ReplayOptions,
): Promise<TransferReport> {
  const { verb, dryRun, edit, format, keepEnvelope, repeat = 1 } = options
  const publish = capability(target, 'publish')
  if (edit?.content !== undefined && spool.count > 1) {
    throw new Failure(
      'invalid-input',
      'Edited content would replace several different messages.',
      'Select one, or set fields instead.',
    )
  }
  const editor = edit && compileEdit(edit)
  const copier: Copier = ({ message, ...origin }, number, observers) =>
    copyOf(message, { ...origin, format }, target, number, { editor, keepEnvelope, ...observers })

  ledger.matched = spool.count * repeat
  await checkAll(call, spool, copier, ledger, options)
  if (publish.unconfirmed) ledger.tally.note(publish.unconfirmed)
  if (!dryRun && !ledger.isOver && ledger.failed < ledger.matched) {
    confirm(call, `Send ${counted(ledger.matched - ledger.failed)} to ${placeLabel(target)}?`, [
      ...productionPoints(target),
      ...ledger.losses,
    ])
    await sendAll(call, inTurn(spool, options, call.signal), copier, publish, ledger)
  }
  return ledger.report(verb, dryRun, placeLabel(target))
}

async function checkAll(
  call: Call,
  spool: MessageSpool,
  copier: Copier,
  ledger: Ledger,
  { allOrNothing, dryRun, repeat = 1 }: ReplayOptions,
): Promise<void> {
  const observers: CopyRules = { onEdit: (before, after) => ledger.preview(before, after), onNote: ledger.tally.note }
  let checked = 0
  for (const batch of spool.batches()) {
    for (const stored of batch) {
      const copy = copier(stored, ++checked, observers)
      if (copy.ok) for (const loss of copy.losses) ledger.losses.add(loss)
      else if (!allOrNothing || dryRun) ledger.fail(copy.error, repeat)
      else throw new Failure('bad-file', `Message ${checked}: ${copy.error.message} Nothing was sent.`, copy.error.hint)
    }
    // Lets a cancel, and the window's other calls, get through.
    await pause(1, call.signal)
    if (call.signal.aborted) return
  }
}

async function sendAll(
  call: Call,
  slices: AsyncIterable<Stored[]>,
  copier: Copier,
  publish: Publish,
  ledger: Ledger,
): Promise<void> {
  let number = 0
  for await (const slice of slices) {
    const copies = slice.flatMap((stored) => {
      const copy = copier(stored, ++number)
      return copy.ok ? [{ message: stored.message, outgoing: copy.outgoing }] : []
    })
    const results = await perItem(copies.length, () =>
      publish.send(
        copies.map(({ outgoing }) => outgoing),
        UNCANCELLED,
      ),
    )
    for (const [index, result] of results.entries()) {
      if (result.ok) ledger.sent++
      else ledger.sendFailed(copies[index]?.message as Message, result.error)
    }
    call.report({ type: 'count', done: ledger.sent + ledger.failed, total: ledger.matched })
    if (ledger.isOver) break
  }
  if (ledger.halted) ledger.failed = ledger.matched - ledger.sent
}

/** Every round of the messages, in slices that come when they are due. It ends on a cancel. */
async function* inTurn(
  spool: MessageSpool,
  { repeat = 1, perSecond, keepSpacing }: ReplayOptions,
  signal: AbortSignal,
): AsyncGenerator<Stored[]> {
  const pace = new Pace(perSecond, signal)
  for (let round = 0; round < repeat; round++) {
    for await (const batch of keepSpacing ? spaced(spool, signal) : spool.batches()) {
      yield* pace.slices(batch)
      if (signal.aborted) return
    }
  }
}

/** One at a time, as far apart as they were first sent. */
async function* spaced(spool: MessageSpool, signal: AbortSignal): AsyncGenerator<Stored[]> {
  let shift: number | undefined
  for (const batch of spool.batches()) {
    for (const stored of batch) {
      const { sentAt } = stored.message
      if (sentAt !== undefined) {
        shift ??= Date.now() - sentAt
        await pause(sentAt + shift - Date.now(), signal)
      }
      yield [stored]
    }
  }
}
