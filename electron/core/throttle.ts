const INTERVAL_MS = 100

/** Passes on the first value at once, and after that the latest, ten times a second at most. */
export class Throttle<T> {
  readonly #deliver: (value: T) => void
  #waiting: { value: T } | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(deliver: (value: T) => void) {
    this.#deliver = deliver
  }

  push(value: T): void {
    this.#waiting = { value }
    if (!this.#timer) this.#tick()
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#waiting = undefined
  }

  #tick(): void {
    const waiting = this.#waiting
    this.#waiting = undefined
    this.#timer = waiting && setTimeout(() => this.#tick(), INTERVAL_MS).unref()
    if (waiting) this.#deliver(waiting.value)
  }
}
