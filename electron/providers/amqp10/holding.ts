import type { EventContext, Delivery as Transfer } from 'rhea'
import { Failure } from '../../../shared/model/errors.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import type { Message } from '../../../shared/model/message.ts'
import { outcomeUnknown, voidLease } from '../common/failures.ts'
import { eachAccepted, failed, OK } from '../common/results.ts'
import type { Delivery, ItemResult, Outcome } from '../contract.ts'
import { conditionFailure } from './errors.ts'
import type { Arrival, Intake } from './intake.ts'
import { toMessage } from './message.ts'
import type { Product } from './peer.ts'

export class HeldDelivery implements Delivery {
  readonly holding: Holding
  readonly transfer: Transfer
  readonly message: Message
  readonly handle: Delivery['handle']
  /** Service Bus alone has a lock that lapses. */
  expiresAt: number | undefined

  constructor(holding: Holding, transfer: Transfer, message: Message) {
    this.holding = holding
    this.transfer = transfer
    this.message = message
    this.handle = { kind: 'deliveryTag', value: Buffer.from(transfer.tag).toString('hex') }
    const annotations = message.native['message-annotations'] as JsonObject | undefined
    const lockedUntil = annotations?.['x-opt-locked-until'] as JsonObject | undefined
    this.expiresAt = lockedUntil && Number(lockedUntil.value)
  }

  lost(): string | undefined {
    return this.holding.intake.channel.life.failure && 'The link that received it has closed, which returned it.'
  }
}

/** The deliveries of one take. Their link closes once the take has ended and all of them are settled. */
export class Holding {
  readonly intake: Intake
  readonly #product: Product
  readonly #unsettled = new Set<HeldDelivery>()
  readonly #confirms = new Map<Transfer, (result: ItemResult) => void>()
  #users = 1

  constructor(intake: Intake, product: Product) {
    this.intake = intake
    this.#product = product
    intake.receiver.on('settled', ({ delivery }: EventContext) => {
      const error = delivery?.remote_state?.error
      const isRefused = error && error.condition !== 'com.microsoft:dead-letter'
      if (delivery) this.#confirms.get(delivery)?.(isRefused ? failed(conditionFailure(error)) : OK)
    })
  }

  hold({ encoded, transfer }: Arrival): HeldDelivery {
    const delivery = new HeldDelivery(this, transfer, toMessage(encoded, this.#product === 'rabbitmq'))
    this.#unsettled.add(delivery)
    return delivery
  }

  async settle(deliveries: readonly HeldDelivery[], outcome: Outcome): Promise<ItemResult[]> {
    const claim = (delivery: HeldDelivery): Transfer => {
      const reason = delivery.lost() ?? (this.#unsettled.delete(delivery) ? undefined : 'It is already settled.')
      if (reason) throw voidLease(reason)
      return delivery.transfer
    }
    this.#users++
    try {
      return await eachAccepted(deliveries, claim, (transfers) => this.#dispose(transfers, outcome))
    } finally {
      await this.done()
    }
  }

  async done(): Promise<void> {
    if (--this.#users === 0 && this.#unsettled.size === 0) await this.intake.channel.close()
  }

  async #dispose(transfers: readonly Transfer[], outcome: Outcome): Promise<ItemResult[]> {
    const { channel } = this.intake
    const confirmsEach = this.#product === 'servicebus'
    // In order, since rhea joins neighbouring deliveries into ranges.
    for (const transfer of transfers.toSorted((a, b) => a.id - b.id)) {
      if (outcome === 'ack') transfer.accept()
      else if (outcome === 'release') transfer.release()
      else transfer.reject({ condition: confirmsEach ? 'com.microsoft:dead-letter' : 'amqp:precondition-failed' })
    }
    try {
      if (!confirmsEach) return await channel.roundTrip().then(() => transfers.map(() => OK))
      const confirms = transfers.map(
        (transfer) => new Promise<ItemResult>((done) => this.#confirms.set(transfer, done)),
      )
      return await channel.life.answer(Promise.all(confirms))
    } catch (error) {
      return transfers.map(() => failed(error instanceof Failure ? outcomeUnknown(error.message) : error))
    } finally {
      for (const transfer of transfers) this.#confirms.delete(transfer)
    }
  }
}
