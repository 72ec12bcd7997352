import type { Stream } from '../common/redis/stream.ts'

const PAGE = 200

export interface Pending {
  readonly id: string
  readonly consumer: string
  readonly idleMs: number
  readonly deliveries: number
}

export async function* pendingEntries({ link, key }: Stream, group: string): AsyncGenerator<Pending[]> {
  for (let from = '-'; ; ) {
    const rows = await link.call<[Buffer, Buffer, number, number][]>('XPENDING', key, group, from, '+', PAGE)
    yield rows.map(([id, consumer, idleMs, deliveries]) => ({
      id: String(id),
      consumer: String(consumer),
      idleMs,
      deliveries,
    }))
    if (rows.length < PAGE) return
    from = `(${rows.at(-1)?.[0]}`
  }
}
