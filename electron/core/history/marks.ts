import type { Store } from '../../platform/store.ts'

/** As long as SQS can keep a message. */
const KEPT_MS = 14 * 24 * 3_600_000

/** `received` is keyed by a message's identity, and `redriven` by its body's hash. */
type Kind = 'received' | 'redriven'

export interface Mark {
  readonly count: number
  readonly at: number
}

/** What we ourselves did to messages, so that it is never mistaken for a consumer's doing. Only hashes and ids. */
export class Marks {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  add(kind: Kind, place: string, messages: readonly string[]): void {
    if (messages.length === 0) return
    this.#store.transaction(() => {
      this.#store.run('DELETE FROM marks WHERE at < ?', Date.now() - KEPT_MS)
      this.#store.run(
        `INSERT INTO marks SELECT ?, ?, value, 1, ? FROM json_each(?) WHERE true
         ON CONFLICT DO UPDATE SET count = count + 1, at = excluded.at`,
        kind,
        place,
        Date.now(),
        JSON.stringify(messages),
      )
    })
  }

  find(kind: Kind, place: string, messages: readonly string[]): Map<string, Mark> {
    const rows = this.#store.all<Mark & { message: string }>(
      'SELECT message, count, at FROM marks WHERE kind = ? AND place = ? AND message IN (SELECT value FROM json_each(?))',
      kind,
      place,
      JSON.stringify(messages),
    )
    return new Map(rows.map((row) => [row.message, row]))
  }
}

/** A row that was read before its redrive is the original, and has not died again. */
export function hasDiedAgain(redriven: Mark | undefined, lookedAt: number): boolean {
  return redriven !== undefined && redriven.at < lookedAt
}
