import type { Stats } from '../../../shared/model/destination.ts'
import { pairsOf } from '../common/redis/link.ts'
import type { Stream } from '../common/redis/stream.ts'

export interface Group {
  readonly name: string
  readonly consumers: number
  readonly pending: number
  /** Redis cannot always tell. */
  readonly lag?: number
  readonly lastDelivered: string
}

export async function infoRecords(
  { link, key }: Stream,
  subject: 'GROUPS' | 'CONSUMERS',
  ...group: string[]
): Promise<Map<string, unknown>[]> {
  return (await link.call<unknown[][]>('XINFO', subject, key, ...group)).map((flat) => new Map(pairsOf(flat)))
}

export async function groupsOf(stream: Stream): Promise<Group[]> {
  return (await infoRecords(stream, 'GROUPS')).map((group) => ({
    name: String(group.get('name')),
    consumers: Number(group.get('consumers')),
    pending: Number(group.get('pending')),
    lag: (group.get('lag') as number | null) ?? undefined,
    lastDelivered: String(group.get('last-delivered-id')),
  }))
}

export function groupStats({ lag, pending, consumers }: Group): Stats {
  return { depth: lag, inFlight: pending, consumers }
}
