import type { Place } from '../../../shared/commands/define.ts'
import type { ReadOutput, ReadSummary } from '../../../shared/commands/messages.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import type { Lens } from '../payload/inspected.ts'
import { type Opened, openPlace } from '../places.ts'
import { lensFor } from './lens.ts'
import { type Choice, Picker } from './picker.ts'
import { createSink, type Sink } from './sink.ts'
import { Tally } from './tally.ts'

/** What every reading command starts from. */
export interface Read {
  readonly opened: Opened
  readonly lens: Lens
  readonly tally: Tally
  readonly picker: Picker
  readonly sink: Sink
  put(messages: readonly Message[]): Promise<unknown>
  finish(): ReadSummary
}

/** A bad filter, template, schema or shape fails here, before any message is taken. */
export async function beginRead(call: Call, input: Place & ReadOutput & Choice): Promise<Read> {
  const opened = await openPlace(call, input)
  const lens = lensFor(call, opened, input.decoder)
  const tally = new Tally(call)
  const picker = Picker.of(tally, lens, input)
  const sink = createSink(call, opened, lens, input, tally)
  return {
    opened,
    lens,
    tally,
    picker,
    sink,
    put: (messages) => sink.put(messages.map((message) => ({ message }))),
    finish() {
      const summary = tally.summary(picker.max)
      if (sink.capture && (summary.stopped === 'cut-short' || summary.stopped === 'limit')) {
        sink.capture.cutShort = summary.summary
        call.services.captures.touch(sink.capture.id)
      }
      return summary
    },
  }
}
