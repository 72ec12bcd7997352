import type { ReadSummary } from '../../../shared/commands/messages.ts'
import type { ReadCtx } from '../../providers/contract.ts'
import { type Call, note } from '../call.ts'
import { counted, numeral } from '../wording.ts'

const NOTES = 50

/** The running counts of one read, and the context that its provider reports into. */
export class Tally implements ReadCtx {
  readonly #call: Call
  readonly #notes = new Set<string>()
  readonly signal: AbortSignal
  delivered = 0
  examined = 0
  invalid = 0
  unsettled = 0
  about: number | undefined
  /** Set when something other than the end, `max` or a cancel stopped the read. */
  shortfall: { readonly stopped: 'limit' | 'cut-short'; readonly reason: string } | undefined

  constructor(call: Call) {
    this.#call = call
    this.signal = call.signal
  }

  get notes(): string[] {
    return this.#call.services.redactor.value([...this.#notes])
  }

  readonly note = (text: string): void => {
    if (this.#notes.has(text) || this.#notes.size >= NOTES) return
    this.#notes.add(text)
    note(this.#call, text)
  }

  readonly cutShort = (reason: string): void => {
    this.shortfall = { stopped: 'cut-short', reason }
  }

  /** For a read that can be stopped on its own, short of cancelling the command. */
  until(stop: AbortSignal): ReadCtx {
    return { signal: AbortSignal.any([this.signal, stop]), note: this.note, cutShort: this.cutShort }
  }

  progress(): void {
    this.#call.report({ type: 'count', done: this.examined, total: this.about, matched: this.delivered })
  }

  summary(max = Number.POSITIVE_INFINITY): ReadSummary {
    const { delivered, examined, invalid, unsettled, about } = this
    const reachedMax = delivered >= max
    const shortfall = reachedMax ? undefined : this.shortfall
    const stopped = reachedMax ? 'max' : this.signal.aborted ? 'cancelled' : (shortfall?.stopped ?? 'end')
    const endings = {
      end: '.',
      max: `; stopped at the ${numeral(max)} asked for.`,
      cancelled: '; stopped on request.',
      limit: `. ${shortfall?.reason}`,
      'cut-short': `. ${shortfall?.reason}`,
    }
    const scope = about === undefined ? counted(examined) : `${numeral(examined)} of about ${counted(about)}`
    const matched = delivered === examined ? '' : `, and ${numeral(delivered)} matched`
    const summary = `Examined ${scope}${matched}${endings[stopped]}`
    return { delivered, examined, about, stopped, invalid, unsettled, summary, notes: this.notes }
  }
}
