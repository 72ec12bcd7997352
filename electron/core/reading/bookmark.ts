import type { Message, Start } from '../../../shared/model/message.ts'
import type { Documents, Store } from '../../platform/store.ts'
import type { Opened } from '../places.ts'

interface Saved {
  readonly positions: Record<string, string>
  readonly at: number
}

/** Where the tail of a destination has got to. It outlasts the process. */
export class Bookmark {
  readonly #documents: Documents<Saved>
  readonly #key: string
  readonly #isLog: boolean
  readonly #hasPositions: boolean
  readonly isFromEarlierRun: boolean
  /** By partition; '' where there are none. */
  positions: Record<string, string>
  /** When a tail was last known to be listening. */
  listenedAt: number

  constructor(store: Store, { key, endpoint }: Opened, { resumes }: { resumes: boolean }) {
    this.#documents = store.documents('tail')
    this.#key = key
    this.#isLog = endpoint.browse?.positioned === true
    this.#hasPositions = this.#isLog || endpoint.tap?.resumes === true
    const saved = resumes ? this.#documents.get(key) : undefined
    this.isFromEarlierRun = saved !== undefined
    this.positions = saved?.positions ?? {}
    this.listenedAt = saved?.at ?? 0
  }

  get canResume(): boolean {
    return this.#isLog || Object.keys(this.positions).length > 0
  }

  /** A partition that was empty, or appeared while we were away, is new in its entirety. */
  get start(): Start {
    return { kind: 'after', positions: { ...this.positions }, otherwise: { kind: 'earliest' } }
  }

  /** Takes where a read began, for the partitions that have no position yet. */
  anchor(positions: Readonly<Record<string, string>>): void {
    this.positions = { ...positions, ...this.positions }
  }

  /** The broker says that nothing came up to these. */
  advance(positions: Readonly<Record<string, string>>): void {
    Object.assign(this.positions, positions)
    this.save()
  }

  /** Positions are saved after every batch, so that even a crash repeats none; a bare time, once a second. */
  pass(messages: readonly Message[]): void {
    if (this.#hasPositions) {
      for (const { partition = '', position } of messages)
        if (position !== undefined) this.positions[partition] = position
    }
    if (this.#hasPositions || Date.now() - this.listenedAt >= 1_000) this.save()
  }

  save(): void {
    this.listenedAt = Date.now()
    this.#documents.set(this.#key, { positions: this.positions, at: this.listenedAt })
  }
}
