import { setTimeout as sleep } from 'node:timers/promises'
import type { Message as AmqpMessage } from 'amqplib'
import type { Message } from '../../../shared/model/message.ts'
import { outcomeUnknown, voidLease } from '../common/failures.ts'
import { failed, OK } from '../common/results.ts'
import type { Delivery, ItemResult, Outcome } from '../contract.ts'
import type { Broker } from './broker.ts'
import type { WatchedChannel } from './link.ts'
import { toMessage } from './message.ts'

/** A quorum queue treats each get as a consumer of its own, and shuffles the returns that pile up beyond 32. */
const GETS_RETURNED_AT_ONCE = 8
const RETURN_PAUSE_MS = 2

export class AmqpDelivery implements Delivery {
  readonly message: Message
  readonly handle: Delivery['handle']
  readonly tag: number
  readonly holding: Holding

  constructor(message: Message, tag: number, holding: Holding) {
    this.message = message
    this.handle = { kind: 'deliveryTag', value: String(tag) }
    this.tag = tag
    this.holding = holding
  }

  lost(): string | undefined {
    const { failure } = this.holding.channel
    return failure && `Its channel closed, so RabbitMQ has put it back. ${failure.message}`
  }
}

/** The channel of one take, and the tags still unsettled on it. It closes itself once it has no more use. */
export class Holding {
  readonly channel: WatchedChannel
  readonly queue: string
  readonly #broker: Broker
  /** Each tag's consumer, in the order of delivery, which is that of the tags. */
  readonly #unsettled = new Map<number, string | undefined>()
  /** Tags that a settle has taken on. They stay unsettled until sent, so that no `multiple` reaches over them. */
  readonly #claimed = new Set<number>()
  /** The take itself, and each settle in progress. */
  #users = 1

  constructor(broker: Broker, channel: WatchedChannel, queue: string) {
    this.channel = channel
    this.queue = queue
    this.#broker = broker
    broker.holders.add(this)
    channel.onClose(() => broker.holders.delete(this))
  }

  accept(received: AmqpMessage): AmqpDelivery {
    const tag = received.fields.deliveryTag
    this.#unsettled.set(tag, received.fields.consumerTag)
    return new AmqpDelivery(toMessage(received, this.#broker.config), tag, this)
  }

  /** Also a barrier: its answer comes after the broker has dealt with all that was sent before it. */
  async readyCount(): Promise<number> {
    return (await this.channel.call((channel) => channel.checkQueue(this.queue))).messageCount
  }

  async settle(deliveries: readonly AmqpDelivery[], outcome: Outcome): Promise<ItemResult[]> {
    const tags: number[] = []
    // A tag settled twice would close the channel, and requeue everything else on it.
    const refusals = deliveries.map((delivery) => {
      const fresh = this.#unsettled.has(delivery.tag) && !this.#claimed.has(delivery.tag)
      const reason = fresh ? delivery.lost() : 'This delivery has already been settled.'
      if (reason) return failed(voidLease(reason))
      this.#claimed.add(delivery.tag)
      tags.push(delivery.tag)
      return undefined
    })
    const result = tags.length > 0 ? await this.#settleTags(tags, outcome) : OK
    return refusals.map((refusal) => refusal ?? result)
  }

  /** From RabbitMQ 4.3 a nack does not count toward the delivery limit, while closing with messages held does. */
  async returnAll(): Promise<void> {
    const tags = [...this.#unsettled.keys()].filter((tag) => !this.#claimed.has(tag))
    for (const tag of tags) this.#claimed.add(tag)
    if (!this.channel.failure && tags.length > 0) await this.#settleTags(tags, 'release')
  }

  /** Called by the take when it ends, and by each settle. */
  async done(): Promise<void> {
    if (--this.#users === 0 && this.#unsettled.size === 0) await this.channel.close()
  }

  async #settleTags(tags: readonly number[], outcome: Outcome): Promise<ItemResult> {
    this.#users++
    try {
      const ordered = tags.toSorted((a, b) => a - b)
      const paced = outcome === 'release' && ordered.some((tag) => this.#unsettled.get(tag) === undefined)
      const step = paced ? GETS_RETURNED_AT_ONCE : ordered.length
      for (let start = 0; start < ordered.length; start += step) {
        this.#send(new Set(ordered.slice(start, start + step)), outcome)
        await this.readyCount()
        if (paced) await sleep(RETURN_PAUSE_MS)
      }
      return OK
    } catch {
      return failed(outcomeUnknown(this.channel.failure?.message ?? 'RabbitMQ did not answer.'))
    } finally {
      await this.done()
    }
  }

  /** `multiple` covers every lower tag, so it is used only for the run that has nothing else unsettled below it. */
  #send(tags: ReadonlySet<number>, outcome: Outcome): void {
    const { raw } = this.channel
    const send = (deliveryTag: number, multiple: boolean): void => {
      const message = { fields: { deliveryTag } } as AmqpMessage
      if (outcome === 'ack') raw.ack(message, multiple)
      else raw.nack(message, multiple, outcome === 'release')
    }
    let endOfRun = 0
    for (const [tag, consumer] of this.#unsettled) {
      if (!tags.has(tag)) break
      // A quorum queue reorders what one nack returns from several consumers.
      const sameConsumer = consumer !== undefined && consumer === this.#unsettled.get(endOfRun)
      if (endOfRun > 0 && outcome !== 'ack' && !sameConsumer) send(endOfRun, true)
      endOfRun = tag
    }
    for (const tag of tags) {
      this.#unsettled.delete(tag)
      this.#claimed.delete(tag)
    }
    if (endOfRun > 0) send(endOfRun, true)
    for (const tag of tags) if (tag > endOfRun) send(tag, false)
  }
}
