import { type Problem, toProblem } from '../../../shared/model/errors.ts'
import type { Message, Outgoing } from '../../../shared/model/message.ts'
import type { Delivery, ItemResult } from '../../providers/contract.ts'
import { type Call, confirm, hasAgreed, UNCANCELLED } from '../call.ts'
import type { KeepForUndo } from '../history/undo.ts'
import { perItem, whyVoid } from '../leases/settling.ts'
import type { Lens } from '../payload/inspected.ts'
import { capability, type Opened } from '../places.ts'
import { type CopyRules, copyOf } from './copy-of.ts'
import type { InTransit } from './in-transit.ts'
import type { Ledger } from './ledger.ts'
import type { Pace } from './pace.ts'
import type { Router } from './router.ts'

/** How many sent batches may wait for their acknowledgement. It bounds the duplicates after a crash. */
const UNSETTLED_BATCHES = 2

export type Acknowledge = (deliveries: readonly Delivery[]) => Promise<ItemResult[]>

export interface MoverParts {
  readonly source: Opened
  readonly lens: Lens
  readonly route: Router
  readonly rules: CopyRules
  readonly ledger: Ledger
  readonly question: string
  readonly pace: Pace
  readonly inTransit: InTransit
  /** For originals that could not be had back from their copies. */
  readonly keep?: KeepForUndo
  onMoved(messages: readonly Message[]): void
}

interface Planned<T> {
  readonly item: T
  readonly target: Opened
  readonly outgoing: Outgoing
  readonly losses: readonly string[]
}

const BEHIND_FAILURE: Problem = {
  code: 'invalid-input',
  message: 'An earlier message of its FIFO group stays, and moving this one would put it ahead.',
  hint: 'Deal with that message first.',
}

/** Publish, the broker's confirm, then acknowledge: always in that order. */
export class Mover {
  readonly #call: Call
  readonly #parts: MoverParts
  readonly #settling: Promise<void>[] = []
  readonly #blockedGroups = new Set<string | undefined>()
  #hasAsked = false

  constructor(call: Call, parts: MoverParts) {
    this.#call = call
    this.#parts = parts
  }

  /** Works out each copy, and counts the messages that cannot have one. */
  async plan<T extends { readonly message: Message }>(items: readonly T[]): Promise<Planned<T>[]> {
    const { route, lens, rules, ledger } = this.#parts
    const planned: Planned<T>[] = []
    for (const item of items) {
      ledger.matched++
      try {
        const routed = route(item.message)
        const target = routed instanceof Promise ? await routed : routed
        const copy = this.#isBlocked(item.message)
          ? undefined
          : copyOf(item.message, lens, target, ledger.matched, rules)
        if (copy?.ok) planned.push({ item, target, outgoing: copy.outgoing, losses: copy.losses })
        else this.#refuse(item.message, copy?.error ?? BEHIND_FAILURE)
      } catch (error) {
        this.#refuse(item.message, toProblem(error))
      }
    }
    return planned
  }

  async move(deliveries: readonly Delivery[], acknowledge: Acknowledge): Promise<void> {
    const { ledger, pace, question } = this.#parts
    const planned = await this.plan(deliveries)
    if (!this.#hasAsked && planned.length > 0)
      confirm(this.#call, question, [...new Set(planned.flatMap(({ losses }) => losses))])
    this.#hasAsked ||= planned.length > 0

    for await (const slice of pace.slices(planned)) {
      const cleared = slice.filter((copy) => this.#isCleared(copy))
      for (const [target, copies] of Map.groupBy(cleared, (copy) => copy.target)) {
        if (!ledger.halted) await this.#send(target, copies, acknowledge)
      }
      if (ledger.halted) return
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.#settling.splice(0))
  }

  #isCleared({ item, losses }: Planned<Delivery>): boolean {
    const voided = whyVoid(item)
    if (voided) {
      this.#parts.ledger.halted = true
      return this.#refuse(item.message, { code: 'lease-void', message: voided, hint: 'Run it again to move the rest.' })
    }
    if (this.#isBlocked(item.message)) return this.#refuse(item.message, BEHIND_FAILURE)
    if (!hasAgreed(this.#call, losses)) {
      const message = `It would lose something that had not been named: ${losses.join(' ')}`
      return this.#refuse(item.message, { code: 'unsupported', message, hint: 'Run it again, and confirm that.' })
    }
    for (const loss of losses) this.#parts.ledger.losses.add(loss)
    return true
  }

  async #send(target: Opened, copies: readonly Planned<Delivery>[], acknowledge: Acknowledge): Promise<void> {
    const { ledger, inTransit, source, keep } = this.#parts
    const messages = copies.map(({ item }) => item.message)
    keep?.(messages)
    const accountedFor = inTransit.begin(messages)
    // A cancel waits for the confirms: abandoning them would turn every one of these into a possible duplicate.
    const results = await perItem(copies.length, () =>
      capability(target, 'publish').send(
        copies.map(({ outgoing }) => outgoing),
        UNCANCELLED,
      ),
    )
    const confirmed = copies.flatMap(({ item }, index) => {
      const result = results[index] as ItemResult
      if (result.ok) return [item]
      ledger.sendFailed(item.message, result.error)
      this.#blockedGroups.add(item.message.groupId)
      return []
    })
    ledger.sent += confirmed.length
    const settling = this.#remove(confirmed, acknowledge).then(accountedFor)
    // It is awaited below or in `settled`; until then a failure must not count as unhandled.
    settling.catch(() => undefined)
    this.#settling.push(settling)
    // A FIFO group gives nothing more until its head is gone.
    if (source.endpoint.orderedGroups) await this.settled()
    else if (this.#settling.length >= UNSETTLED_BATCHES) await this.#settling.shift()
  }

  async #remove(confirmed: readonly Delivery[], acknowledge: Acknowledge): Promise<void> {
    const { ledger, onMoved } = this.#parts
    const results = await acknowledge(confirmed)
    const moved = confirmed.flatMap(({ message }, index) => {
      const result = results[index] as ItemResult
      if (result.ok) return [message]
      ledger.mayBeDuplicated([message.id])
      ledger.problem({
        ...result.error,
        message: `It was sent, but could not be removed from the source: ${result.error.message}`,
      })
      ledger.halted = true
      return []
    })
    ledger.removed += moved.length
    onMoved(moved)
    this.#call.report({
      type: 'count',
      done: ledger.tally.examined - ledger.matched + ledger.removed + ledger.failed,
      total: ledger.tally.about,
      matched: ledger.removed,
    })
  }

  #isBlocked({ groupId }: Message): boolean {
    return this.#parts.source.endpoint.orderedGroups === true && this.#blockedGroups.has(groupId)
  }

  #refuse(message: Message, problem: Problem): false {
    this.#parts.ledger.fail(problem)
    this.#blockedGroups.add(message.groupId)
    return false
  }
}
