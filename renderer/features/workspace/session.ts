import { createStore } from 'zustand'
import type { Place } from '../../../shared/commands/define.ts'
import type { DestinationView } from '../../../shared/commands/destinations.ts'
import type { CommandInput } from '../../../shared/commands/index.ts'
import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { run } from '../../lib/bridge.ts'
import { Task } from '../../lib/task.ts'
import { orToast } from '../../ui/Toasts.tsx'
import type { Capture } from '../messages/capture.ts'
import type { ReadOptions } from '../reading/reader.ts'
import { Reader } from '../reading/reader.ts'

export type WorkspaceTab = 'messages' | 'details' | 'diagnosis' | 'watch' | 'webhook'
export type PreferenceChange = Omit<CommandInput<'destinations.configure'>, keyof Place>

export interface SessionState {
  readonly tab: WorkspaceTab
  /** What can be done here. Absent until the destination is open, and for a copy. */
  readonly view?: DestinationView
  /** The messages in the table. Absent until the first read. */
  readonly capture?: Capture
  /** The chosen shape; absent for the trigger input. */
  readonly shape?: string
  readonly partName?: string
  readonly includeHandles?: boolean
  /** The forms of work that goes on out of view, so that on return they show what is running. */
  readonly watch?: SavedWatch
  readonly webhook?: ReadOptions<'webhook.listen'>
}

export interface DestinationProps {
  readonly session: Session
  readonly view: DestinationView
}

export interface CaptureProps {
  readonly session: Session
  readonly capture: Capture
}

/** One destination as the user has it open. */
export class Session {
  readonly key = crypto.randomUUID()
  readonly place: Place
  /** Set for messages that are no longer tied to a broker, such as those of a journal entry. */
  readonly copyOf?: string
  readonly store = createStore<SessionState>(() => ({ tab: 'messages' }))
  readonly reader: Reader
  readonly opening = new Task()
  /** Settling, deleting and exporting, which may go on beside a read. */
  readonly work = new Task()

  constructor(place: Place, copy?: { readonly capture: Capture; readonly copyOf: string }) {
    this.place = place
    this.copyOf = copy?.copyOf
    this.store.setState({ capture: copy?.capture })
    this.reader = new Reader(place, this.store)
    if (!copy) void this.open()
  }

  readonly open = async (): Promise<void> => {
    const view = await this.opening.run('destinations.open', this.place)
    if (view) this.store.setState({ view })
  }

  readonly showTab = (tab: WorkspaceTab): void => this.store.setState({ tab })

  async configure(change: PreferenceChange): Promise<void> {
    const preferences = await orToast(run('destinations.configure', { ...this.place, ...change }))
    if (preferences) this.setPreferences(preferences)
  }

  pinColumn(path: string): Promise<void> {
    const pinned = this.store.getState().view?.preferences.columns ?? []
    return this.configure({ columns: [...new Set([...pinned, path])] })
  }

  setPreferences(preferences: DestinationView['preferences']): void {
    this.store.setState(({ view }) => ({ view: view && { ...view, preferences } }))
  }

  /** How the user wants messages presented, as command input. */
  presentation(): Pick<SessionState, 'shape' | 'partName' | 'includeHandles'> {
    const { shape, partName, includeHandles } = this.store.getState()
    return { shape, partName, includeHandles }
  }

  close(): void {
    this.opening.cancel()
    this.work.cancel()
    this.reader.close()
  }
}
