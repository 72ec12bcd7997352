import type { EventContext, Receiver, ReceiverOptions, Sender, SenderOptions, Session } from 'rhea'
import { Failure } from '../../../shared/model/errors.ts'
import type { Lifetime } from '../common/lifetime.ts'
import { type AmqpCondition, conditionFailure } from './errors.ts'
import { type Peer, SESSION_DELIVERIES } from './peer.ts'
import { sessionCount } from './rhea-internals.ts'

const CLOSED = new Failure('unreachable', 'The link to the broker has closed.', 'Try again.')

function nextEvent(emitter: Receiver | Sender, name: string): Promise<void> {
  return new Promise((resolve) => emitter.once(name, () => resolve()))
}

export function whenSendable(sender: Sender): Promise<unknown> {
  return sender.sendable() ? Promise.resolve() : new Promise((resolve) => sender.once('sendable', resolve))
}

/** A session for one piece of work. It ends when any of its links does, and takes no other work with it. */
export class Channel {
  readonly life: Lifetime
  readonly #session: Session
  readonly #links: (Receiver | Sender)[] = []

  constructor(peer: Peer) {
    if (peer.life.failure) throw peer.life.failure
    // One more would make the broker end the whole connection, and with it all that is held.
    if (sessionCount(peer.connection) > (peer.connection.channel_max ?? 65_535)) {
      throw new Failure(
        'throttled',
        'The broker allows no more sessions.',
        'Settle some of the messages that are held.',
      )
    }
    this.life = peer.life.child()
    this.#session = peer.connection.create_session(SESSION_DELIVERIES * 2)
    this.#session.on('session_close', () => this.#endWith(this.#session.error))
    this.#session.begin()
  }

  /** It has no credit and settles nothing by itself, unlike rhea's default, which would empty the queue. */
  async receiver(options: ReceiverOptions, onMessage: (context: EventContext) => void): Promise<Receiver> {
    const receiver = this.#session.open_receiver({ ...options, autoaccept: false, credit_window: 0 })
    receiver.on('message', onMessage)
    await this.#attach(receiver, 'receiver', () => receiver.source?.address)
    return receiver
  }

  async sender(options: SenderOptions): Promise<Sender> {
    const sender = this.#session.open_sender(options)
    await this.#attach(sender, 'sender', () => sender.target?.address)
    return sender
  }

  /** AMQP does not confirm a settlement, but a session works in order: once it answers this, it has had them all. */
  async roundTrip(): Promise<void> {
    // rhea writes what is pending on the next tick, and links before settlements.
    await new Promise(setImmediate)
    const probe = this.#session.open_sender({ target: {} })
    const detached = nextEvent(probe, 'sender_close')
    await this.life.answer(nextEvent(probe, 'sender_open'))
    probe.close()
    await this.life.answer(detached)
  }

  async close(): Promise<void> {
    for (const link of this.#links) link.close()
    await this.life.ended()
    this.#session.close()
  }

  async #attach(link: Receiver | Sender, role: string, address: () => string | undefined): Promise<void> {
    this.#links.push(link)
    link.on(`${role}_close`, () => this.#endWith(link.error))
    await this.life.answer(nextEvent(link, `${role}_open`))
    // A refusal is an attach without an address, followed by a detach that gives the reason.
    if (!address()) await this.life.ended()
    if (this.life.failure) throw this.life.failure
  }

  #endWith(error: AmqpCondition | Error | undefined): void {
    this.life.end(error && 'condition' in error ? conditionFailure(error) : CLOSED)
  }
}

/** Runs `work` on a channel that is closed afterwards. */
export async function withChannel<T>(peer: Peer, work: (channel: Channel) => Promise<T>): Promise<T> {
  const channel = new Channel(peer)
  try {
    return await work(channel)
  } finally {
    await channel.close()
  }
}
