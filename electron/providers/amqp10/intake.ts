import type { Receiver, ReceiverOptions, Delivery as Transfer } from 'rhea'
import { Inbox } from '../common/inbox.ts'
import { Channel } from './channel.ts'
import type { Peer } from './peer.ts'
import { encodingOf } from './rhea-internals.ts'

export interface Arrival {
  readonly encoded: Buffer
  readonly transfer: Transfer
}

/** A broker may answer a drain before it has paged its messages in, so it is first given this long to fall quiet. */
const QUIET_MS = 250

/** A receiving link that holds credit only while a round lasts, so nothing arrives that nobody asked for. */
export class Intake {
  readonly channel: Channel
  readonly receiver: Receiver
  readonly #inbox: Inbox<Arrival>

  static async open(peer: Peer, options: ReceiverOptions): Promise<Intake> {
    const channel = new Channel(peer)
    const inbox = new Inbox<Arrival>()
    channel.life.onEnd((failure) => inbox.fail(failure))
    try {
      const receiver = await channel.receiver(options, ({ message, delivery }) => {
        if (delivery) inbox.push({ encoded: encodingOf(message), transfer: delivery })
      })
      return new Intake(channel, receiver, inbox)
    } catch (error) {
      await channel.close()
      throw error
    }
  }

  private constructor(channel: Channel, receiver: Receiver, inbox: Inbox<Arrival>) {
    this.channel = channel
    this.receiver = receiver
    this.#inbox = inbox
  }

  /** At most `count` messages. Empty when none came within `waitMs`, or before an abort. */
  async round(count: number, waitMs: number, signal: AbortSignal): Promise<Arrival[]> {
    const { receiver } = this
    receiver.drain = false
    receiver.add_credit(count)
    let arrivals: Arrival[] = []
    for (let patience = Math.max(waitMs, QUIET_MS); arrivals.length < count; patience = QUIET_MS) {
      const more = await this.#inbox.pull(signal, patience)
      if (more.length === 0) break
      arrivals = arrivals.concat(more)
    }
    if (receiver.has_credit()) await this.#drain()
    return arrivals.concat(this.#inbox.drain())
  }

  /** Takes the unused credit back. A broker that uses it all up with messages need not say so. */
  async #drain(): Promise<void> {
    const { receiver } = this
    const spent = Promise.withResolvers<void>()
    const check = (): void => {
      if (!receiver.has_credit()) spent.resolve()
    }
    receiver.on('receiver_drained', check).on('message', check)
    receiver.drain_credit()
    try {
      await this.channel.life.answer(spent.promise)
    } finally {
      receiver.off('receiver_drained', check).off('message', check)
    }
  }
}
