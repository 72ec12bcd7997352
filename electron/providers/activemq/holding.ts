import type { Message } from '../../../shared/model/message.ts'
import { outcomeUnknown, voidLease } from '../common/failures.ts'
import { eachAccepted, failed, OK } from '../common/results.ts'
import type { Delivery, ItemResult } from '../contract.ts'
import type { Frame, Link } from './link.ts'
import { ackHeaders } from './link.ts'
import { toMessage } from './message.ts'

export class StompDelivery implements Delivery {
  readonly message: Message
  readonly handle: Delivery['handle']
  readonly ack: ReturnType<typeof ackHeaders>
  readonly holding: Holding

  constructor(frame: Frame, holding: Holding) {
    this.message = toMessage(frame)
    this.ack = ackHeaders(frame)
    this.handle = { kind: 'ackId', value: this.ack.id ?? String(this.message.id) }
    this.holding = holding
  }

  lost(): string | undefined {
    return this.holding.whyLost()
  }
}

/** The link of one take, and what is unsettled on it. NACK would dead-letter, so the only release is to let go of it all. */
export class Holding {
  readonly link: Link
  readonly #unsettled = new Set<StompDelivery>()
  #subscriptions: { readonly id: string; isIdle(): boolean }[] = []
  /** The take itself, and each acknowledgement in progress. */
  #users = 1
  #released: Promise<ItemResult> | undefined

  constructor(link: Link) {
    this.link = link
  }

  get isReleased(): boolean {
    return this.#released !== undefined
  }

  get size(): number {
    return this.#unsettled.size
  }

  whyLost(): string | undefined {
    if (this.#released) return 'It was released together with the other messages of its receive.'
    return this.link.failure && `Its connection ended, so ActiveMQ has put it back. ${this.link.failure.message}`
  }

  async subscribe(headers: Readonly<Record<string, string>>, received: (frame: Frame) => void): Promise<void> {
    let idle = true
    const id = await this.link.subscribe({ ...headers, ack: 'client-individual' }, (frame) => {
      idle = false
      received(frame)
    })
    this.#subscriptions.push({ id, isIdle: () => idle })
  }

  accept(frame: Frame): StompDelivery {
    const delivery = new StompDelivery(frame, this)
    this.#unsettled.add(delivery)
    return delivery
  }

  /** A repeated ACK would draw an ERROR frame, which frees everything else that is held. */
  check(delivery: StompDelivery): StompDelivery {
    const reason = this.#unsettled.has(delivery) ? this.whyLost() : 'This delivery has already been settled.'
    if (reason) throw voidLease(reason)
    return delivery
  }

  acknowledge(deliveries: readonly StompDelivery[]): Promise<ItemResult[]> {
    const claim = (delivery: StompDelivery): StompDelivery => {
      this.#unsettled.delete(this.check(delivery))
      return delivery
    }
    return eachAccepted(deliveries, claim, async (claimed) => {
      this.#users++
      for (const { ack } of claimed) this.link.write('ACK', ack)
      const result = await this.link.barrier().then(
        () => OK,
        (error: Error) => failed(outcomeUnknown(error.message)),
      )
      await this.#done()
      return claimed.map(() => result)
    })
  }

  /** A message that an earlier release of its batch freed is released already, which is what was asked. */
  release(deliveries: readonly StompDelivery[]): Promise<ItemResult[]> {
    const accept = (delivery: StompDelivery): StompDelivery =>
      this.#released && this.#unsettled.has(delivery) ? delivery : this.check(delivery)
    return eachAccepted(deliveries, accept, async (accepted) => {
      this.#released ??= this.#letGo()
      const result = await this.#released
      return accepted.map(() => result)
    })
  }

  /** A subscription that got nothing would hide later arrivals for as long as the others hold theirs. */
  async endTake(): Promise<void> {
    const idle = this.#subscriptions.filter(({ isIdle }) => isIdle())
    this.#subscriptions = this.#subscriptions.filter((subscription) => !idle.includes(subscription))
    await Promise.allSettled(idle.map(({ id }) => this.link.unsubscribe(id)))
    await this.#done()
  }

  async #done(): Promise<void> {
    if (--this.#users === 0 && this.#unsettled.size === 0) await this.#letGo()
  }

  /** Oldest first, since the broker queues what each gives up behind what the one before did. */
  async #letGo(): Promise<ItemResult> {
    await Promise.allSettled(this.#subscriptions.splice(0).map(({ id }) => this.link.unsubscribe(id)))
    await this.link.close()
    return OK
  }
}
