import { SpillFile } from '../../platform/spill-file.ts'
import { readRecord, type Stored, writeRecord } from './record.ts'

/** Messages on disk, so that all of them can be checked before any is sent, in flat memory. */
export class MessageSpool {
  readonly #file = new SpillFile()

  get count(): number {
    return this.#file.count
  }

  add(batch: readonly Stored[]): void {
    this.#file.append(batch.map((stored) => writeRecord(stored, stored.message)))
  }

  *batches(): Generator<Stored[]> {
    for (const chunk of this.#file.chunks()) yield chunk.map(readRecord)
  }

  close(): void {
    this.#file.close()
  }
}

export async function withSpool<T>(work: (spool: MessageSpool) => Promise<T>): Promise<T> {
  const spool = new MessageSpool()
  try {
    return await work(spool)
  } finally {
    spool.close()
  }
}
