import type { Failure } from '../../../shared/model/errors.ts'
import { noAnswer } from './network-errors.ts'
import { ANSWER_TIMEOUT_MS, withDeadline } from './time.ts'

const CLOSE_TIMEOUT_MS = 3_000

/** Whether a link still stands. Client libraries leave requests waiting when it falls, and this fails them. */
export class Lifetime {
  failure: Failure | undefined
  readonly #where: string
  readonly #listeners = new Set<(failure: Failure) => void>()

  constructor(where: string) {
    this.#where = where
  }

  /** The lifetime of something that runs over this link, and so ends with it at the latest. */
  child(): Lifetime {
    const child = new Lifetime(this.#where)
    const stopListening = this.onEnd((failure) => child.end(failure))
    child.onEnd(stopListening)
    return child
  }

  /** The first cause is the one that is kept. */
  end(failure: Failure): void {
    if (this.failure) return
    this.failure = failure
    for (const listener of this.#listeners) listener(failure)
  }

  /** Returns the function that stops listening. */
  onEnd(listener: (failure: Failure) => void): () => void {
    if (this.failure) listener(this.failure)
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  async answer<T>(request: Promise<T>, timeoutMs = ANSWER_TIMEOUT_MS): Promise<T> {
    const lost = Promise.withResolvers<never>()
    const stopListening = this.onEnd(lost.reject)
    try {
      return await withDeadline(Promise.race([request, lost.promise]), timeoutMs, () => noAnswer(this.#where))
    } finally {
      stopListening()
    }
  }

  /** Waits a little for the other side to confirm a close, and then ends regardless. */
  ended(): Promise<void> {
    return this.answer(new Promise<void>(() => undefined), CLOSE_TIMEOUT_MS).catch((failure: Failure) =>
      this.end(failure),
    )
  }
}
