import type { HandlersOf } from '../call.ts'
import { exportMessages } from '../files/export.ts'
import { withSpool } from '../files/message-spool.ts'
import { capability, openPlace } from '../places.ts'
import { lensFor } from '../reading/lens.ts'
import { look } from '../reading/look.ts'
import { Picker } from '../reading/picker.ts'
import { Tally } from '../reading/tally.ts'
import { Ledger, type Verb } from '../transfer/ledger.ts'
import { MOVE, move, REDRIVE } from '../transfer/move.ts'
import { replay } from '../transfer/replay.ts'
import { chosenLocally, localMessages } from '../transfer/sources.ts'

const COPY: Verb = { done: 'Copied', planned: 'copy', removes: false }
const SEND: Verb = { done: 'Sent', planned: 'send', removes: false }

export const transferHandlers: HandlersOf<'transfer'> = {
  'transfer.move': (input, call) => move(call, input, MOVE),
  'transfer.redrive': (input, call) => move(call, input, REDRIVE),

  // The source is read to its end first, so that a copy into the same queue is never copied again.
  'transfer.copy': (input, call) =>
    withSpool(async (spool) => {
      const target = await openPlace(call, input.target)
      capability(target, 'publish')
      const ledger = new Ledger(call)
      if (input.selection) for await (const batch of localMessages(call, input)) spool.add(batch)
      else {
        const source = await openPlace(call, input)
        await look(call, source, ledger.tally, {
          picker: Picker.of(ledger.tally, lensFor(call, source), input),
          onMessages: (messages) => spool.add(messages.map((message) => ({ ...source.origin, message }))),
        })
      }
      return replay(call, spool, target, ledger, { ...input, verb: COPY })
    }),

  'transfer.replay': (input, call) =>
    withSpool(async (spool) => {
      const target = await openPlace(call, input)
      capability(target, 'publish')
      // Selected rows are decoded, for an edit, as their own destination decodes them.
      const capture = input.selection && call.services.captures.get(call.caller, input.selection.capture)
      const format = (capture && lensFor(call, capture).format) ?? lensFor(call, target).format
      for await (const batch of chosenLocally(call, input, format)) spool.add(batch)
      return replay(call, spool, target, new Ledger(call), {
        ...input,
        format,
        verb: SEND,
        allOrNothing: input.file !== undefined,
      })
    }),

  async 'transfer.export'(input, call) {
    const source = await openPlace(call, input)
    const lens = lensFor(call, source)
    const tally = new Tally(call)
    const picker = Picker.of(tally, lens, input)
    await exportMessages({ ...input, bodyFormat: lens.format }, (add) =>
      look(call, source, tally, {
        picker,
        onMessages: (messages) => add(messages.map((message) => ({ ...source.origin, message }))),
      }),
    )
    return tally.summary(picker.max)
  },
}
