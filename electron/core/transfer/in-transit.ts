import { randomUUID } from 'node:crypto'
import type { Message } from '../../../shared/model/message.ts'
import { isDead, type Owner, thisProcess } from '../../platform/processes.ts'
import type { Documents, Store } from '../../platform/store.ts'

interface Batch {
  readonly source: string
  readonly owner: Owner
  readonly count: number
  readonly ids: readonly (string | undefined)[]
}

/** Batches that are sent and not yet acknowledged. After a crash, these are the possible duplicates. */
export class InTransit {
  readonly #batches: Documents<Batch>
  readonly #source: string

  constructor(store: Store, source: string) {
    this.#batches = store.documents('in-transit')
    this.#source = source
  }

  /** Call the result once the batch is accounted for. */
  begin(messages: readonly Message[]): () => void {
    const name = randomUUID()
    const ids = messages.slice(0, 20).flatMap(({ id }) => id ?? [])
    this.#batches.set(name, { source: this.#source, owner: thisProcess(), count: messages.length, ids })
    return () => this.#batches.delete(name)
  }

  /** What earlier runs left. It is kept until `forget`, so that a second crash does not lose the count. */
  leftBehind(): { batches: Batch[]; forget(): void } {
    const left = this.#batches.all().filter(([, { source, owner }]) => source === this.#source && isDead(owner))
    return {
      batches: left.map(([, batch]) => batch),
      forget: () => {
        for (const [name] of left) this.#batches.delete(name)
      },
    }
  }
}
