import type { Delivery, ItemResult } from '../contract.ts'
import { voidLease } from './failures.ts'
import { byOwner, eachAccepted } from './results.ts'

type Send = (valid: readonly Delivery[]) => Promise<ItemResult[]>

/** For deliveries that only the link which received them can settle. `accept` throws for one that may not be. */
export function settleByHolding<Own extends Delivery & { readonly holding: unknown }>(
  deliveries: readonly Delivery[],
  accept: (delivery: Delivery) => Own,
  settle: (holding: Own['holding'], members: readonly Own[]) => Promise<ItemResult[]>,
): Promise<ItemResult[]> {
  return eachAccepted(deliveries, accept, (accepted) => byOwner(accepted, ({ holding }) => holding, settle))
}

/** For deliveries that the broker takes back by itself. It may answer OK to a lapsed handle, so that is refused here. */
export class TimedLeases {
  readonly #lapsed: string
  readonly #settled = new WeakSet<Delivery>()

  /** `lapsed` says that the time is up, in the broker's own terms. */
  constructor(lapsed: string) {
    this.#lapsed = lapsed
  }

  settle(deliveries: readonly Delivery[], send: Send): Promise<ItemResult[]> {
    const claim = (delivery: Delivery): Delivery => {
      this.#settled.add(this.#valid(delivery))
      return delivery
    }
    return eachAccepted(deliveries, claim, async (claimed) => {
      const results = await send(claimed)
      for (const [index, delivery] of claimed.entries()) {
        const result = results[index]
        // After a plain refusal it is still ours, and can be released.
        if (result && !result.ok && result.error.code !== 'timeout') this.#settled.delete(delivery)
      }
      return results
    })
  }

  async extend(deliveries: readonly Delivery[], seconds: number, send: Send): Promise<ItemResult[]> {
    const expiresAt = Date.now() + seconds * 1000
    const results = await eachAccepted(deliveries, (delivery) => this.#valid(delivery), send)
    for (const [index, delivery] of deliveries.entries()) if (results[index]?.ok) delivery.expiresAt = expiresAt
    return results
  }

  #valid(delivery: Delivery): Delivery {
    if (this.#settled.has(delivery)) throw voidLease('It is already settled.')
    if (Date.now() >= Number(delivery.expiresAt)) throw voidLease(this.#lapsed)
    return delivery
  }
}
