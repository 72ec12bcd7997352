import { createStore, type StoreApi } from 'zustand'
import type { Place } from '../../../shared/commands/define.ts'
import type { CommandInput } from '../../../shared/commands/index.ts'
import type { ReadSummary } from '../../../shared/commands/messages.ts'
import { run } from '../../lib/bridge.ts'
import { Task } from '../../lib/task.ts'
import { orToast } from '../../ui/Toasts.tsx'
import { Capture } from '../messages/capture.ts'
import { afterProgress, EMPTY_LOG, type ReadCommand, type ReadLog } from './read-log.ts'

export type ReadOptions<Name extends ReadCommand> = Omit<CommandInput<Name>, keyof Place | 'capture'>

type Table = Pick<StoreApi<{ readonly capture?: Capture }>, 'getState'> & {
  setState(state: { capture: Capture }): void
}

/** Fills a destination's table, by one read at a time. */
export class Reader {
  readonly task = new Task()
  readonly log = createStore<ReadLog>(() => EMPTY_LOG)
  readonly #place: Place
  readonly #table: Table
  #filledBy?: ReadCommand
  #last: Promise<void> = Promise.resolve()
  #stops = 0
  #closed = false

  constructor(place: Place, table: Table) {
    this.#place = place
    this.#table = table
  }

  /** Stops any read that is going on, and starts this one. */
  read<Name extends ReadCommand>(command: Name, options: ReadOptions<Name>): Promise<void> {
    this.stop()
    const stops = this.#stops
    this.#last = this.#last.then(() => this.#read(command, options, stops))
    return this.#last
  }

  /** Also stops a read that has not reached the core yet. */
  readonly stop = (): void => {
    this.#stops += 1
    this.task.cancel()
  }

  close(): void {
    this.#closed = true
    this.stop()
    this.#table.getState().capture?.close()
  }

  async #read<Name extends ReadCommand>(command: Name, options: ReadOptions<Name>, stops: number): Promise<void> {
    const shown = this.#table.getState().capture
    // Held messages must stay in view, and a second delivery is best seen below the first.
    const appends = shown?.holdsMessages() || (command === this.#filledBy && command !== 'messages.peek')
    const capture = appends ? shown : await this.#newCapture(shown)
    if (!capture || stops !== this.#stops) {
      if (capture !== shown) capture?.close()
      return
    }

    // The old rows stay until the read delivers: they may have been costly, and the user may yet decline.
    const adopt = () => {
      this.#filledBy = command
      if (this.#closed || this.#table.getState().capture === capture) return
      this.#table.setState({ capture })
      shown?.close()
    }
    const stopWatching = capture.store.subscribe(({ total }) => total > 0 && adopt())

    this.log.setState({ ...EMPTY_LOG, command, options }, true)
    const input = { ...options, ...this.#place, capture: capture.id } as CommandInput<Name>
    const summary: ReadSummary | undefined = await this.task.run(command, input, (progress) => {
      if (progress.type === 'listening') adopt()
      if (progress.type === 'gap') capture.addGap(progress.gap)
      this.log.setState((log) => afterProgress(log, progress))
    })
    stopWatching()

    if (summary) adopt()
    if (this.#table.getState().capture !== capture) capture.close()
    this.log.setState(({ notes }) => ({ summary, listening: undefined, notes: [...notes, ...(summary?.notes ?? [])] }))
  }

  async #newCapture(shown: Capture | undefined): Promise<Capture | undefined> {
    const opened = await orToast(run('captures.open', this.#place))
    return opened && new Capture(opened.capture, shown && { ...shown.store.getState().view, between: undefined })
  }
}
