import { valueText } from '../../../shared/model/headers.ts'
import type { Gap, Message } from '../../../shared/model/message.ts'
import { Inbox } from './inbox.ts'

const MAX_BUFFERED_MESSAGES = 50_000
const MAX_BUFFERED_BYTES = 64 * 1024 * 1024

/** A live feed that must not hold its publishers back: what a slow reader has no room for is counted as a gap. */
export class Feed {
  readonly #inbox = new Inbox<Message>()
  #bytes = 0
  #overflow: { from: number; missed: number } | undefined

  push(message: Message): void {
    if (this.#inbox.size >= MAX_BUFFERED_MESSAGES || this.#bytes >= MAX_BUFFERED_BYTES) {
      this.#overflow ??= { from: Date.now(), missed: 0 }
      this.#overflow.missed++
      return
    }
    this.#bytes += message.body?.length ?? 0
    for (const header of message.headers) this.#bytes += header.name.length + valueText(header).length
    this.#inbox.push(message)
  }

  fail(error: unknown): void {
    this.#inbox.fail(error)
  }

  /** Begins with the empty batch that says a tap is listening. */
  async *read(signal: AbortSignal): AsyncIterable<Message[] | Gap> {
    yield []
    while (!signal.aborted) {
      const messages = await this.#inbox.pull(signal)
      const gap = this.#overflow && {
        ...this.#overflow,
        to: Date.now(),
        reason: 'Messages came faster than they were read.',
      }
      this.#bytes = 0
      this.#overflow = undefined
      if (messages.length > 0) yield messages
      if (gap) yield gap
    }
  }
}
