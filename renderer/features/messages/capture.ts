import { createStore } from 'zustand'
import type { View } from '../../../shared/commands/captures.ts'
import type { Problem } from '../../../shared/model/errors.ts'
import type { LeaseView } from '../../../shared/model/lease.ts'
import type { Gap } from '../../../shared/model/message.ts'
import { noteActivity } from '../../lib/activity.ts'
import { onCoreEvent, run } from '../../lib/bridge.ts'
import { latestOnly } from '../../lib/latest-only.ts'
import { RowSelection } from '../selection/row-selection.ts'

const UNFILTERED: View = { where: '', onlyInvalid: false }
const KEPT_GAPS = 500

export interface CaptureState {
  readonly total: number
  readonly matched: number
  /** Rises whenever the rows are worth reading again. */
  readonly version: number
  readonly view: View
  readonly searching: boolean
  readonly viewProblem?: Problem
  readonly leases: readonly LeaseView[]
  readonly cutShort?: string
  /** What a live feed missed between these rows, the newest first. */
  readonly gaps: readonly Gap[]
  /** Messages name the topic they were published to, as those of a wildcard do. */
  readonly hasSources?: boolean
}

export const isHeld = (lease: LeaseView): boolean => lease.state === 'held'

/** The window's side of a capture: counts, filter and leases. The messages themselves stay in the core. */
export class Capture {
  readonly id: string
  readonly selection: RowSelection
  readonly store = createStore<CaptureState>(() => ({
    total: 0,
    matched: 0,
    version: 0,
    view: UNFILTERED,
    searching: false,
    leases: [],
    gaps: [],
  }))
  readonly #stopListening: () => void
  #searches = 0

  constructor(id: string, view = UNFILTERED) {
    this.id = id
    this.selection = new RowSelection(id)
    this.#stopListening = onCoreEvent((event) => {
      if (event.type !== 'capture' || event.capture !== id) return
      this.#setCounts(event)
      this.#reloadLeases(undefined)
    })
    void this.setView(view)
  }

  async setView(change: Partial<View>): Promise<void> {
    const view = { ...this.store.getState().view, ...change }
    const search = ++this.#searches
    // Nothing may stay selected that the new filter hides.
    this.selection.clear()
    this.store.setState({ view, searching: true, viewProblem: undefined })
    const result = await run('captures.view', { capture: this.id, ...view })
    if (this.#searches !== search) return
    this.store.setState({ searching: false, viewProblem: result.ok ? undefined : result.error })
    if (result.ok) this.#setCounts(result.value)
  }

  readonly clearFilter = (): void => void this.setView({ ...UNFILTERED, between: undefined })

  addGap(gap: Gap): void {
    this.store.setState(({ gaps }) => ({ gaps: [gap, ...gaps].slice(0, KEPT_GAPS) }))
  }

  holdsMessages(): boolean {
    return this.store.getState().leases.some(isHeld)
  }

  close(): void {
    this.#stopListening()
    void run('captures.close', { capture: this.id })
  }

  #setCounts({ total, matched }: { total: number; matched: number }): void {
    this.store.setState(({ version }) => ({ total, matched, version: version + 1 }))
  }

  readonly #reloadLeases = latestOnly(async () => {
    const result = await run('leases.list', { capture: this.id })
    const before = this.store.getState().leases
    if (!result.ok || result.value.length + before.length === 0) return
    this.store.setState({ leases: result.value })
    if (result.value.filter(isHeld).length < before.filter(isHeld).length) noteActivity()
  })
}
