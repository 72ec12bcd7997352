import type { Delivery, ItemResult, Outcome, Receive } from '../../providers/contract.ts'
import { extendAtBroker, settleLive, whyVoid } from '../leases/settling.ts'

/** The deliveries that one command has taken and not yet settled. They stay hidden for as long as it runs. */
export class Holding {
  readonly #receive: Receive
  readonly #held = new Set<Delivery>()
  readonly #renewal: NodeJS.Timeout | undefined
  #renewing: Promise<unknown> | undefined
  bytes = 0

  constructor(receive: Receive, renewSeconds: number | undefined) {
    this.#receive = receive
    if (renewSeconds && receive.extend) this.#renewal = setInterval(() => this.#renew(renewSeconds), renewSeconds * 200)
  }

  get size(): number {
    return this.#held.size
  }

  add(deliveries: readonly Delivery[]): void {
    for (const delivery of deliveries) {
      this.#held.add(delivery)
      this.bytes += delivery.message.body?.length ?? 0
    }
  }

  /** They become someone else's to settle, or are left to time out. */
  drop(deliveries: readonly Delivery[]): void {
    for (const delivery of deliveries) if (this.#held.delete(delivery)) this.bytes -= delivery.message.body?.length ?? 0
  }

  /** What fails stays held, and is released at the end. */
  async settle(deliveries: readonly Delivery[], outcome: Outcome): Promise<ItemResult[]> {
    const results = await settleLive(this.#receive, deliveries, outcome)
    this.drop(deliveries.filter((_, index) => results[index]?.ok))
    return results
  }

  /** Gives the deliveries that were returned, and how many of them could not be made visible at once. */
  async releaseAll(): Promise<{ returned: Delivery[]; stillHidden: number }> {
    clearInterval(this.#renewal)
    // A renewal that landed after the release would hide the message again.
    await this.#renewing
    const returned = [...this.#held]
    const live = returned.filter((delivery) => !whyVoid(delivery))
    const results = await this.settle(live, 'release')
    return { returned, stillHidden: results.filter((result) => !result.ok).length }
  }

  #renew(seconds: number): void {
    const due = [...this.#held].filter(
      ({ expiresAt = 0 }) => expiresAt > Date.now() && expiresAt - Date.now() < seconds * 500,
    )
    this.#renewing ??= extendAtBroker(this.#receive, due, seconds).finally(() => {
      this.#renewing = undefined
    })
  }
}
