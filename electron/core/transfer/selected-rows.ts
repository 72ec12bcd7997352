import type { Selection } from '../../../shared/commands/define.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import type { Lease } from '../leases/lease.ts'
import { identity } from '../payload/identity.ts'
import type { Opened } from '../places.ts'
import type { Tally } from '../reading/tally.ts'
import { counted } from '../wording.ts'

/** Rows that the user chose: those still held, and those that must be found again by receiving. */
export class SelectedRows {
  readonly #call: Call
  readonly #capture: OpenCapture
  /** Rows not found yet, by identity. */
  readonly #sought = new Map<string, number[]>()
  readonly #found = new WeakMap<Message, number>()
  #surplus = 0
  readonly held: Lease[] = []
  /** How many are still sought. */
  remaining = 0
  bytes = 0
  isUnreadable = false

  private constructor(call: Call, capture: OpenCapture) {
    this.#call = call
    this.#capture = capture
  }

  static async of(call: Call, opened: Opened, selection: Selection): Promise<SelectedRows> {
    const { captures, leases } = call.services
    const capture = captures.get(call.caller, selection.capture)
    captures.checkSource(capture, opened)
    const selected = new SelectedRows(call, capture)
    const held = new Map(leases.heldBy(call.caller, capture.id).map((lease) => [lease.row, lease]))
    // A row that is gone must not be matched with an identical message that is still there.
    const settled = leases
      .ownedBy(call.caller, capture.id)
      .filter(({ state }) => state === 'acked' || state === 'dead-lettered')
    const gone = new Set([...capture.removed, ...settled.map(({ row }) => row)])
    for await (const { rows, messages } of captures.read(call.caller, selection)) {
      for (const [index, message] of messages.entries()) {
        const row = rows[index] as number
        const lease = held.get(row)
        if (gone.has(row)) continue
        selected.bytes += message.body?.length ?? 0
        selected.isUnreadable ||= message.unreadable !== undefined
        if (lease) selected.held.push(lease)
        else selected.#seek(message, row)
      }
    }
    return selected
  }

  get count(): number {
    return this.held.length + this.remaining
  }

  /** Takes as many identical messages as were selected, and no more. */
  readonly accepts = (message: Message): boolean => {
    const rows = this.#sought.get(identity(message))
    const row = rows?.shift()
    if (row === undefined) {
      if (rows) this.#surplus++
      return false
    }
    this.#found.set(message, row)
    this.remaining--
    return true
  }

  markRemoved(message: Message): void {
    const row = this.#found.get(message)
    if (row === undefined) return
    this.#capture.removed.add(row)
    this.#call.services.captures.touch(this.#capture.id)
  }

  explain(tally: Tally): void {
    if (this.#surplus > 0) {
      tally.note(
        `Several identical messages were found: only as many as were selected were taken, and ${this.#surplus} stay.`,
      )
    }
    if (this.remaining > 0 && !tally.signal.aborted) {
      tally.note(`${counted(this.remaining)} could not be found: no longer there, held by a consumer, or beyond reach.`)
    }
  }

  #seek(message: Message, row: number): void {
    const key = identity(message)
    const rows = this.#sought.get(key) ?? []
    rows.push(row)
    this.#sought.set(key, rows)
    this.remaining++
  }
}
