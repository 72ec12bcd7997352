import { createStore } from 'zustand'
import type { Selection } from '../../../shared/commands/define.ts'
import { run } from '../../lib/bridge.ts'

/** A row, and where the current filter and order put it. */
export interface Position {
  readonly index: number
  readonly row: number
}

export interface SelectionState {
  /** With `all`, whatever the filter matches, however many that is. */
  readonly rows: ReadonlySet<number> | 'all'
  /** The row in the inspector. */
  readonly cursor?: Position
}

const PAGE = 1_000
/** Up to this many, "select all" names each row, so that rows which arrive later are not swept up. */
const NAMED_ROWS = 10_000

export class RowSelection {
  readonly store = createStore<SelectionState>(() => ({ rows: new Set() }))
  readonly #capture: string
  #anchor = 0
  /** The index that the keyboard has reached, which may be ahead of the rows read so far. */
  #index = -1
  #changes = 0

  constructor(capture: string) {
    this.#capture = capture
  }

  get index(): number {
    return this.#index
  }

  clear(): void {
    this.#index = -1
    this.#set({ rows: new Set(), cursor: undefined })
  }

  /** Puts the first row in the inspector for as long as the user has chosen none. */
  suggest(row: number): void {
    const { rows, cursor } = this.store.getState()
    const untouched = this.#index < 0 && rows !== 'all' && rows.size === 0
    if (untouched && cursor?.row !== row) this.store.setState({ cursor: { index: 0, row } })
  }

  only(cursor: Position): void {
    this.#anchor = this.#index = cursor.index
    this.#set({ rows: new Set([cursor.row]), cursor })
  }

  toggle(cursor: Position): void {
    const { rows } = this.store.getState()
    if (rows === 'all') {
      this.only(cursor)
      return
    }
    this.#anchor = this.#index = cursor.index
    this.#set({ rows: rows.symmetricDifference(new Set([cursor.row])), cursor })
  }

  /** Goes to an index; with `extend`, selects everything from where the selection began. */
  async moveTo(index: number, extend = false): Promise<void> {
    if (!extend || this.#index < 0) this.#anchor = index
    this.#index = index
    // Until the new row is known, a key must not act on the one that was left.
    if (!extend) this.store.setState({ rows: new Set() })
    const from = Math.min(this.#anchor, index)
    const rows = await this.#rowsAt(from, Math.abs(this.#anchor - index) + 1)
    const row = rows?.[index - from]
    if (row !== undefined) this.#set({ rows: new Set(rows), cursor: { index, row } })
  }

  async all(count: number): Promise<void> {
    const rows = await this.#rowsAt(0, count > NAMED_ROWS ? 1 : count)
    if (rows?.[0] === undefined) return
    const cursor = this.store.getState().cursor ?? { index: 0, row: rows[0] }
    this.#set({ rows: count > NAMED_ROWS ? 'all' : new Set(rows), cursor })
  }

  /** As commands take it, in the order of arrival. */
  asInput(): Selection {
    const { rows } = this.store.getState()
    return { capture: this.#capture, rows: rows === 'all' ? undefined : [...rows].sort((a, b) => a - b) }
  }

  #set(state: SelectionState): void {
    this.#changes += 1
    this.store.setState(state)
  }

  /** Gives nothing if the selection changed meanwhile. */
  async #rowsAt(offset: number, count: number): Promise<number[] | undefined> {
    const change = ++this.#changes
    const rows: number[] = []
    for (let done = 0; done < count; done += PAGE) {
      const input = { capture: this.#capture, offset: offset + done, count: Math.min(PAGE, count - done) }
      const page = await run('captures.rows', input)
      if (!page.ok || change !== this.#changes) return undefined
      rows.push(...page.value.rows.map(({ row }) => row))
    }
    return rows
  }
}

export function isSelected(rows: SelectionState['rows'], row: number | undefined): boolean {
  return row !== undefined && (rows === 'all' || rows.has(row))
}
