import pMap from 'p-map'
import type { Start } from '../../../shared/model/message.ts'
import { countedPosition, positionExpired, requirePartition, startIn } from '../common/log-reading.ts'
import { type Cluster, EARLIEST, LATEST, type Topic } from './cluster.ts'
import { type Cursor, fetchRecords } from './fetch.ts'

interface Stamp {
  readonly offset: number
  readonly at: number
}

/** The last `count` records of a partition. Compaction and transactions leave offsets unused, so it looks ever further back. */
async function lastStamps(
  cluster: Cluster,
  topic: string,
  whole: Cursor,
  count: number,
  signal: AbortSignal,
): Promise<Stamp[]> {
  let stamps: Stamp[] = []
  for (let end = whole.end, reach = count; stamps.length < count && end > whole.next; reach *= 4) {
    const next = Math.max(whole.next, end - reach)
    const earlier: Stamp[] = []
    for await (const messages of fetchRecords(cluster, topic, [{ ...whole, next, end }], signal)) {
      for (const { position, sentAt = 0 } of messages) earlier.push({ offset: Number(position), at: sentAt })
    }
    signal.throwIfAborted()
    stamps = earlier.concat(stamps)
    end = next
  }
  return stamps
}

/** For each partition, where its share of the topic's newest `count` records begins. */
async function lastOffsets(
  cluster: Cluster,
  topic: string,
  wholes: readonly Cursor[],
  count: number,
  signal: AbortSignal,
): Promise<number[]> {
  const tails = await pMap(wholes, (whole) => lastStamps(cluster, topic, whole, count, signal), { concurrency: 8 })
  const offsets = wholes.map(({ end }) => end)
  const timeOf = (tail: readonly Stamp[]): number => tail.at(-1)?.at ?? Number.NEGATIVE_INFINITY
  for (let taken = 0; taken < count; taken++) {
    const newest = tails.reduce((best, tail) => (timeOf(tail) > timeOf(best) ? tail : best))
    const stamp = newest.pop()
    if (!stamp) break
    offsets[tails.indexOf(newest)] = stamp.offset
  }
  return offsets
}

function offsetAt(
  position: string,
  isAfter: boolean,
  { partition, next: first, end }: Cursor,
  highest: number,
): number {
  const offset = countedPosition(position, 'an offset') + Number(isAfter)
  if (offset < first) {
    throw positionExpired(`Offset ${offset} of partition ${partition} has expired; it now begins at ${first}.`)
  }
  if (isAfter && offset > highest) {
    throw positionExpired(`Partition ${partition} no longer reaches offset ${offset}; was the topic made anew?`)
  }
  return isAfter ? offset : Math.min(offset, end)
}

/** A cursor for each partition, from `start` to the end as it stands now. */
export async function cursorsFrom(
  cluster: Cluster,
  topic: Topic,
  start: Start,
  signal: AbortSignal,
): Promise<Cursor[]> {
  const [firsts, ends, highest] = await Promise.all([
    cluster.offsetsOf(topic, EARLIEST),
    cluster.offsetsOf(topic, LATEST),
    cluster.offsetsOf(topic, LATEST, false),
  ])
  const wholes = topic.partitions.map(({ partitionIndex: partition, leaderId: leader }) => {
    return { partition, leader, next: firsts[partition] ?? 0, end: ends[partition] ?? 0 }
  })
  requirePartition(
    start,
    wholes.map(({ partition }) => String(partition)),
  )
  let searched: number[] | undefined
  const nextOffset = async (whole: Cursor): Promise<number> => {
    const own = startIn(start, String(whole.partition))
    switch (own.kind) {
      case 'earliest':
        return whole.next
      case 'latest':
        return whole.end
      case 'position':
      case 'after':
        return offsetAt(own.position, own.kind === 'after', whole, highest[whole.partition] ?? 0)
      default: {
        searched ??= await (own.kind === 'time'
          ? cluster.offsetsOf(topic, Math.max(0, Math.floor(own.at)))
          : lastOffsets(cluster, topic.name, wholes, own.count, signal))
        const offset = searched[whole.partition] ?? -1
        return offset < 0 ? whole.end : offset
      }
    }
  }
  const cursors: Cursor[] = []
  for (const whole of wholes) cursors.push({ ...whole, next: await nextOffset(whole) })
  return cursors
}
