import { randomUUID } from 'node:crypto'
import type { Problem } from '../../../shared/model/errors.ts'
import type { LeaseResult, LeaseState } from '../../../shared/model/lease.ts'
import type { Delivery, ItemResult, Outcome, Receive } from '../../providers/contract.ts'
import type { Caller } from '../call.ts'
import { capability, type Opened } from '../places.ts'
import { type Lease, type Terms, whyEnded, whyUnknown } from './lease.ts'
import { extendAtBroker, settleLive, whyVoid } from './settling.ts'

const SWEEP_MS = 250
/** Ended leases are remembered so that their rows can say how they ended. */
const REMEMBERED = 50_000
const SETTLED: Record<Outcome, LeaseState> = { ack: 'acked', release: 'released', 'dead-letter': 'dead-lettered' }

/** Every held message. Each settles once, with the handle of the very receive that brought it. */
export class Leases {
  readonly #all = new Map<string, Lease>()
  readonly #held = new Set<Lease>()
  readonly #onChange: (capture: string) => void
  #sweeper: NodeJS.Timeout | undefined

  constructor(onChange: (capture: string) => void) {
    this.#onChange = onChange
  }

  grant(deliveries: readonly Delivery[], terms: Terms, firstRow: number | undefined): Lease[] {
    const receive = capability(terms.opened, 'receive')
    const granted = deliveries.map(
      (delivery, index): Lease => ({
        ...terms,
        id: randomUUID(),
        receive,
        delivery,
        state: 'held',
        messageId: delivery.message.id,
        row: firstRow === undefined ? undefined : firstRow + index,
        handleKind: delivery.handle.kind,
        expiresAt: delivery.expiresAt ?? Date.now() + terms.seconds * 1_000,
      }),
    )
    for (const lease of granted) {
      this.#all.set(lease.id, lease)
      this.#set(lease, 'held')
    }
    for (const lease of this.#all.values()) {
      if (this.#all.size <= REMEMBERED) break
      if (!lease.delivery) this.#all.delete(lease.id)
    }
    this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref()
    return granted
  }

  ownedBy(owner: Caller, capture?: string): Lease[] {
    return [...this.#all.values()].filter((lease) => lease.owner === owner && (!capture || lease.capture === capture))
  }

  heldBy(owner: Caller, capture?: string): Lease[] {
    this.#sweep()
    return [...this.#held].filter((lease) => lease.owner === owner && (!capture || lease.capture === capture))
  }

  /** How many messages of a place are in flight because of us. */
  heldAt(key: string): number {
    return [...this.#held].filter(({ opened }) => opened.key === key).length
  }

  placesOf(owner: Caller, ids: readonly string[]): Opened[] {
    const leases = ids.flatMap((id) => this.#all.get(id) ?? []).filter((lease) => lease.owner === owner)
    return [...new Set(leases.map(({ opened }) => opened))]
  }

  /** Splits ids into leases that are still held, and refusals with their reason. */
  claim(owner: Caller, ids: readonly string[]): { held: Lease[]; refused: LeaseResult[] } {
    const own = this.heldBy(owner)
    const held: Lease[] = []
    const refused: LeaseResult[] = []
    for (const id of new Set(ids)) {
      const lease = this.#all.get(id)
      if (lease?.owner !== owner) refused.push({ lease: id, error: whyUnknown(id, own) })
      else if (lease.state === 'held') held.push(lease)
      else refused.push({ lease: id, state: lease.state, error: whyEnded(lease) })
    }
    return { held, refused }
  }

  async settle(chosen: readonly Lease[], outcome: Outcome): Promise<LeaseResult[]> {
    const stale = chosen.filter((lease) => lease.state !== 'held')
    const refusals = stale.map((lease) => ({ lease: lease.id, state: lease.state, error: whyEnded(lease) }))
    const live = chosen.filter((lease) => lease.state === 'held')
    const leases = outcome === 'release' ? this.#withBatchMates(live) : live
    for (const lease of leases) this.#set(lease, 'settling')
    await Promise.all(leases.map((lease) => lease.extending))
    const results = await this.#perReceive(
      leases,
      (receive, deliveries) => settleLive(receive, deliveries, outcome),
      (lease, error) => {
        if (error) this.#refused(lease, error)
        else this.#set(lease, SETTLED[outcome])
      },
    )
    return [...results, ...refusals]
  }

  /** Holds each for `seconds` from now, or for as long again as it was first given. */
  async extend(chosen: readonly Lease[], seconds?: number): Promise<LeaseResult[]> {
    const leases = this.#withBatchMates(chosen)
    const groups = Map.groupBy(leases, (lease) => seconds ?? lease.seconds)
    const extending = Promise.all(
      [...groups].map(([length, group]) =>
        this.#perReceive(
          group,
          (receive, deliveries) => extendAtBroker(receive, deliveries, length),
          (lease, error) => {
            lease.extending = undefined
            if (error) lease.autoExtend = false
            else lease.expiresAt = lease.delivery?.expiresAt ?? Date.now() + length * 1_000
            this.changed(lease)
          },
        ),
      ),
    )
    for (const lease of leases) lease.extending = extending
    return (await extending).flat()
  }

  async releaseAll(owner: Caller, capture?: string): Promise<void> {
    await this.settle(
      this.heldBy(owner, capture).filter(({ isLeft }) => !isLeft),
      'release',
    )
    for (const lease of this.ownedBy(owner, capture)) {
      this.#all.delete(lease.id)
      this.#held.delete(lease)
    }
  }

  leave(leases: readonly Lease[]): void {
    for (const lease of leases) lease.isLeft = lease.receive.visibility !== undefined
  }

  changed({ capture }: Lease): void {
    if (capture) this.#onChange(capture)
  }

  /** Where release frees a whole batch, its leases live and end together. */
  #withBatchMates(leases: readonly Lease[]): Lease[] {
    const batches = new Set(leases.filter(({ receive }) => receive.releaseScope === 'batch').map(({ batch }) => batch))
    return [...new Set([...leases, ...[...this.#held].filter(({ batch }) => batches.has(batch))])]
  }

  async #perReceive(
    leases: readonly Lease[],
    request: (receive: Receive, deliveries: Delivery[]) => Promise<ItemResult[]>,
    onResult: (lease: Lease, error: Problem | undefined) => void,
  ): Promise<LeaseResult[]> {
    const groups = [...Map.groupBy(leases, (lease) => lease.receive)].map(async ([receive, group]) => {
      const results = await request(
        receive,
        group.map((lease) => lease.delivery as Delivery),
      )
      return group.map((lease, index): LeaseResult => {
        const result = results[index]
        const error = result?.ok ? undefined : result?.error
        onResult(lease, error)
        return { lease: lease.id, state: lease.state, error }
      })
    })
    return (await Promise.all(groups)).flat()
  }

  #set(lease: Lease, state: LeaseState, reason?: string): void {
    lease.state = state
    lease.reason = reason
    if (state === 'held') this.#held.add(lease)
    else this.#held.delete(lease)
    if (state !== 'held' && state !== 'settling') lease.delivery = undefined
    this.changed(lease)
  }

  #refused(lease: Lease, { code, message }: Problem): void {
    if (code === 'timeout')
      this.#set(lease, 'unknown', 'The broker did not answer, so it may or may not have been settled.')
    else if (this.#endIfVoid(lease)) return
    else if (code === 'lease-void') this.#set(lease, 'lost', message)
    else this.#set(lease, 'held')
  }

  #endIfVoid(lease: Lease): boolean {
    const reason = lease.delivery && whyVoid(lease.delivery)
    if (reason) this.#set(lease, lease.delivery?.lost() ? 'lost' : 'expired', reason)
    return Boolean(reason)
  }

  #sweep(): void {
    const live = [...this.#held].filter((lease) => !lease.extending && !this.#endIfVoid(lease))
    const left = (lease: Lease): number => lease.expiresAt - Date.now()
    const due = live.filter((lease) => lease.autoExtend && left(lease) < lease.seconds * 500)
    if (due.length > 0) void this.extend(due)
    // The broker has no timeout for these, so our timer ends them by releasing.
    const overdue = live.filter((lease) => !lease.extending && !lease.receive.visibility && left(lease) <= 0)
    if (overdue.length > 0) void this.#expire(this.#withBatchMates(overdue))
  }

  async #expire(leases: readonly Lease[]): Promise<void> {
    await this.settle(leases, 'release')
    for (const lease of leases) {
      if (lease.state === 'released')
        this.#set(lease, 'expired', 'Our hold timer ran out, so the message was released.')
    }
  }
}
