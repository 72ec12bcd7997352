import { pause } from '../../support/pause.ts'

/** Spreads sends out evenly. Time lost to a slow target is not made up in a burst. */
export class Pace {
  readonly #perSecond: number | undefined
  readonly #signal: AbortSignal
  #nextAt = 0

  constructor(perSecond: number | undefined, signal: AbortSignal) {
    this.#perSecond = perSecond
    this.#signal = signal
  }

  /** Yields the items in slices, each when its time has come, until a cancel. */
  async *slices<T>(items: readonly T[]): AsyncGenerator<T[]> {
    const size = this.#perSecond ? Math.ceil(this.#perSecond / 20) : items.length
    for (let from = 0; from < items.length; from += size) {
      await pause(this.#nextAt - Date.now(), this.#signal)
      if (this.#signal.aborted) return
      const slice = items.slice(from, from + size)
      if (this.#perSecond)
        this.#nextAt = Math.max(this.#nextAt, Date.now() - 50) + (slice.length * 1_000) / this.#perSecond
      yield slice
    }
  }
}
