import { randomUUID } from 'node:crypto'
import type { Selection } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Caller } from '../call.ts'
import type { KnownConnection } from '../connections/registry.ts'
import type { Origin } from '../payload/trigger-input.ts'
import type { Opened } from '../places.ts'
import { Throttle } from '../throttle.ts'
import type { CaptureStatus, Reading } from './operations.ts'
import { WorkerLink } from './worker-link.ts'

/** What the main thread knows of a capture. Its messages are with the worker. */
export interface OpenCapture {
  readonly id: string
  readonly owner: Caller
  readonly connection: Pick<KnownConnection, 'id' | 'name'>
  readonly origin: Origin
  /** The first row and the time of each read into it. */
  readonly looks: { readonly row: number; readonly at: number }[]
  /** Rows that were deleted or moved after being peeked. */
  readonly removed: Set<number>
  readonly changes: Throttle<CaptureStatus>
  status: CaptureStatus
  cutShort?: string
  /** It was opened to follow an id, so no caller knows to close it. */
  isFollowed?: boolean
  onStatus?: (status: CaptureStatus) => void
}

export interface SelectedBatch {
  readonly rows: readonly number[]
  readonly messages: readonly Message[]
}

export function isFrom({ connection, origin }: OpenCapture, opened: Opened): boolean {
  return connection.id === opened.connection.id && origin.destination === opened.endpoint.name
}

/** Which read into the capture brought a row, and when. */
export function lookOf({ looks }: OpenCapture, row: number): { look: number; lookedAt: number } {
  const look = looks.findLastIndex((each) => each.row <= row)
  return { look, lookedAt: looks[look]?.at ?? 0 }
}

export class Captures {
  readonly worker: WorkerLink
  readonly #open = new Map<string, OpenCapture>()

  constructor(workerUrl: URL) {
    this.worker = new WorkerLink(workerUrl, (status) => {
      const capture = this.#open.get(status.capture)
      if (!capture) return
      capture.status = status
      capture.onStatus?.(status)
      capture.changes.push(status)
    })
  }

  async open(
    owner: Caller,
    connection: OpenCapture['connection'],
    origin: Origin,
    reading: Reading,
  ): Promise<OpenCapture> {
    const id = randomUUID()
    await this.worker.call('open', id, origin)
    const capture: OpenCapture = {
      id,
      owner,
      connection,
      origin,
      looks: [],
      removed: new Set(),
      status: { capture: id, total: 0, matched: 0, examined: 0 },
      changes: new Throttle(({ total, matched }) => owner.notify({ type: 'capture', capture: id, total, matched })),
    }
    this.#open.set(id, capture)
    await this.worker.call('configure', id, reading).catch(async (error: unknown) => {
      await this.close(capture)
      throw error
    })
    return capture
  }

  get(owner: Caller, id: string): OpenCapture {
    const capture = this.#open.get(id)
    if (capture?.owner === owner) return capture
    throw new Failure('not-found', 'Those messages are no longer captured.', 'Peek or receive again.')
  }

  /** Rows are acted on only where they were read. */
  checkSource(capture: OpenCapture, opened: Opened): void {
    if (isFrom(capture, opened)) return
    throw new Failure(
      'invalid-input',
      `Those rows belong to ${capture.origin.destination} on ${capture.connection.name}.`,
      'Select rows of this destination.',
    )
  }

  ownedBy(owner: Caller): OpenCapture[] {
    return [...this.#open.values()].filter((capture) => capture.owner === owner)
  }

  /** Tells the owner to read its rows again. */
  touch(id: string): void {
    const capture = this.#open.get(id)
    capture?.changes.push(capture.status)
  }

  async *read(owner: Caller, selection: Selection): AsyncGenerator<SelectedBatch> {
    const { id } = this.get(owner, selection.capture)
    const rows = await this.worker.call('selected', selection)
    for (let done = 0; done < rows.length; ) {
      const messages = await this.worker.call('messages', id, rows.slice(done, done + 1_000))
      yield { rows: rows.slice(done, done + messages.length), messages }
      done += messages.length
    }
  }

  async close(capture: OpenCapture): Promise<void> {
    this.#open.delete(capture.id)
    capture.changes.stop()
    // A worker that has died has closed it already.
    await this.worker.call('close', capture.id).catch(() => undefined)
  }

  async closeAll(owner: Caller): Promise<void> {
    await Promise.all(this.ownedBy(owner).map((capture) => this.close(capture)))
  }
}
