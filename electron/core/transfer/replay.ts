import type { Edit, TransferReport } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Outgoing } from '../../../shared/model/message.ts'
import { pause } from '../../support/pause.ts'
import { type Call, confirm, UNCANCELLED } from '../call.ts'
import type { MessageSpool } from '../files/message-spool.ts'
import type { Stored } from '../files/record.ts'
import { compileEdit } from '../payload/edit.ts'
import type { Lens } from '../payload/inspected.ts'
import { capability, type Opened, placeLabel, productionPoints } from '../places.ts'
import { perItem } from '../reading/holding.ts'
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

/** Checks every message against the target, asks about what it cannot carry, and only then sends. */
export async function replay(
  call: Call,
  spool: MessageSpool,
  target: Opened,
  ledger: Ledger,
  options: ReplayOptions,
): Promise<TransferReport> {
  const { verb, dryRun, edit, repeat = 1, keepEnvelope } = options
  const publish = capability(target, 'publish')
  if (edit?.content !== undefined && spool.count > 1) {
    throw new Failure(
      'invalid-input',
      'Edited content would replace several different messages.',
      'Select one, or set fields instead.',
    )
  }
  const rules: CopyRules = { editor: edit && compileEdit(edit), keepEnvelope }
  const adapt = ({ message, ...origin }: Stored, number: number, extra?: CopyRules): ReturnType<typeof copyOf> =>
    copyOf(message, { ...origin, format: options.format }, target, number, { ...rules, ...extra })
  const report = (): TransferReport => ledger.report(verb, dryRun, placeLabel(target))

  ledger.matched = spool.count * repeat
  let checked = 0
  const watch: CopyRules = {
    onEdit: (before, after) => ledger.preview(before, after),
    onNote: ledger.tally.note,
  }
  for (const batch of spool.batches()) {
    for (const stored of batch) {
      const copy = adapt(stored, ++checked, watch)
      if (copy.ok) for (const loss of copy.losses) ledger.losses.add(loss)
      else if (!options.allOrNothing || dryRun) ledger.fail(copy.error, repeat)
      else throw new Failure('bad-file', `Message ${checked}: ${copy.error.message} Nothing was sent.`, copy.error.hint)
    }
    // Lets a cancel, and the window's other calls, get through.
    await pause(1, call.signal)
    if (call.signal.aborted) return report()
  }
  if (publish.unconfirmed) ledger.tally.note(publish.unconfirmed)
  if (dryRun || ledger.failed === ledger.matched) return report()
  confirm(call, `Send ${counted(ledger.matched - ledger.failed)} to ${placeLabel(target)}?`, [
    ...productionPoints(target),
    ...ledger.losses,
  ])

  const pace = new Pace(options.perSecond, call.signal)
  let number = 0
  for (let round = 0; round < repeat && !ledger.isOver; round++) {
    for await (const batch of options.keepSpacing ? spaced(spool, call.signal) : spool.batches()) {
      for await (const slice of pace.slices(batch)) {
        const copies = slice.flatMap((stored): { message: Message; outgoing: Outgoing }[] => {
          const copy = adapt(stored, ++number)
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
      if (ledger.isOver) break
    }
  }
  if (ledger.halted) ledger.failed = ledger.matched - ledger.sent
  return report()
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
