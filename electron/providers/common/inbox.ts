/** Turns what a client library pushes into batches that one reader pulls. */
export class Inbox<T> {
  #items: T[] = []
  #failure: unknown
  #ended = false
  #wake: (() => void) | undefined

  get size(): number {
    return this.#items.length
  }

  /** True once nothing more will come and nothing is left to pull. */
  get finished(): boolean {
    return this.#ended && this.#items.length === 0
  }

  push(item: T): void {
    this.#items.push(item)
    this.#wake?.()
  }

  end(): void {
    this.#ended = true
    this.#wake?.()
  }

  /** The reader gets what has arrived, and then this error. */
  fail(error: unknown): void {
    this.#failure ??= error
    this.#wake?.()
  }

  /** All that has arrived. Empty after an abort, the end, or `quietMs` without an arrival. */
  async pull(signal: AbortSignal, quietMs = Number.POSITIVE_INFINITY): Promise<T[]> {
    if (this.#items.length === 0 && !this.#failure && !this.#ended && !signal.aborted) {
      await this.#arrival(signal, quietMs)
    }
    if (this.#items.length === 0 && this.#failure && !this.#ended && !signal.aborted) throw this.#failure
    return this.drain()
  }

  /** For a reader with several sources, where the arrivals of one must not hide the failure of another. */
  throwIfFailed(): void {
    if (this.#failure) throw this.#failure
  }

  drain(): T[] {
    const items = this.#items
    this.#items = []
    return items
  }

  async #arrival(signal: AbortSignal, quietMs: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const wake = (): void => resolve()
    const timer = Number.isFinite(quietMs) ? setTimeout(wake, quietMs) : undefined
    this.#wake = wake
    signal.addEventListener('abort', wake)
    await promise
    this.#wake = undefined
    clearTimeout(timer)
    signal.removeEventListener('abort', wake)
    // Lets the rest of the same socket read arrive, so that batches are not of one.
    await new Promise(setImmediate)
  }
}
