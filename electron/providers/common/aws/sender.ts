import type { Outgoing } from '../../../../shared/model/message.ts'
import type { ItemResult } from '../../contract.ts'
import { HELD_BACK } from '../failures.ts'
import { eachAccepted, failed } from '../results.ts'
import { type BatchCall, inBatches } from './batches.ts'

/** Sends to one queue or topic. On a FIFO one, nothing overtakes a message of its group that failed. */
export class BatchSender<Entry> {
  readonly #fifo: boolean
  readonly #toEntry: (outgoing: Outgoing) => Entry
  readonly #call: BatchCall<Entry>
  readonly #failedGroups = new Set<string | undefined>()
  #lastSend: Promise<unknown> = Promise.resolve()
  #waiting = 0

  constructor(fifo: boolean, toEntry: (outgoing: Outgoing) => Entry, call: BatchCall<Entry>) {
    this.#fifo = fifo
    this.#toEntry = toEntry
    this.#call = call
  }

  async send(batch: readonly Outgoing[], signal: AbortSignal): Promise<ItemResult[]> {
    if (!this.#fifo) return this.#sendTogether(batch, signal)
    this.#waiting++
    const sending = this.#lastSend.then(() => this.#sendInOrder(batch, signal))
    this.#lastSend = sending
    const results = await sending
    // Once the caller has heard of every failure, a new send is its own decision.
    if (--this.#waiting === 0) this.#failedGroups.clear()
    return results
  }

  /** The entries of one request can fail singly, so a request holds at most one message of a group. */
  async #sendInOrder(batch: readonly Outgoing[], signal: AbortSignal): Promise<ItemResult[]> {
    const results: ItemResult[] = batch.map(() => failed(HELD_BACK))
    const groups = [...Map.groupBy(batch.entries(), ([, { groupId }]) => groupId)]
    for (let turn = 0; ; turn++) {
      const heads = groups.flatMap(([group, members]) =>
        this.#failedGroups.has(group) ? [] : members.slice(turn, turn + 1),
      )
      if (heads.length === 0) return results
      const sent = await this.#sendTogether(
        heads.map(([, outgoing]) => outgoing),
        signal,
      )
      heads.forEach(([index, { groupId }], position) => {
        results[index] = sent[position] as ItemResult
        if (!sent[position]?.ok && groupId) this.#failedGroups.add(groupId)
      })
    }
  }

  #sendTogether(batch: readonly Outgoing[], signal: AbortSignal): Promise<ItemResult[]> {
    const accept = (outgoing: Outgoing): Entry => {
      signal.throwIfAborted()
      return this.#toEntry(outgoing)
    }
    return eachAccepted(batch, accept, (entries) => inBatches(entries, this.#call))
  }
}
