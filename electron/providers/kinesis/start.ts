import type { Shard } from '@aws-sdk/client-kinesis'
import type { Message } from '../../../shared/model/message.ts'
import { invalid } from '../common/failures.ts'
import { anchoredTime, type PartitionStart, positionExpired, timeAnchor } from '../common/log-reading.ts'
import { type IteratorStart, ShardReader } from './shard-reader.ts'
import type { Stream } from './stream.ts'

export interface Opening {
  readonly stream: Stream
  /** Nothing from before this time is kept. */
  readonly keptSince: number
  readonly signal: AbortSignal
}

export interface OpenShard {
  readonly reader: ShardReader
  /** Read already, while the position was checked. */
  readonly first: Message[]
  /** Absent for the start of a shard, which is where a resumed read begins anyway. */
  readonly anchor?: string
}

/** Marks an anchor that lies just before a record, rather than on it. */
const BEFORE = '<'
/** Looking back for the newest records begins with this span, and widens it. */
const FIRST_SPAN_MS = 10_000

const atTime = (at: number): IteratorStart => ({
  ShardIteratorType: 'AT_TIMESTAMP',
  Timestamp: new Date(Math.min(at, Date.now())),
})

/** Kinesis answers a trimmed sequence number with the oldest record and no error, so the record itself is looked for. */
async function openAtRecord(
  { stream, signal }: Opening,
  shard: Shard,
  sequence: string,
  includesIt: boolean,
): Promise<OpenShard> {
  if (!/^\d+$/.test(sequence)) throw invalid(`"${sequence}" is not a sequence number.`, "Give a record's position.")
  const start = { ShardIteratorType: 'AT_SEQUENCE_NUMBER', StartingSequenceNumber: sequence } as const
  const reader = new ShardReader(stream, shard, start, signal)
  let first: Message[] = []
  while (first.length === 0 && !reader.caughtUp) first = await reader.poll()
  if (first[0]?.position !== sequence) throw positionExpired(`${reader.id} no longer has the record ${sequence}.`)
  return { reader, first: includesIt ? first : first.slice(1), anchor: includesIt ? BEFORE + sequence : sequence }
}

export async function openShard(
  opening: Opening,
  shard: Shard,
  start: Exclude<PartitionStart, { kind: 'last' }>,
): Promise<OpenShard> {
  const begin = async (from: IteratorStart, anchor?: string): Promise<OpenShard> => {
    const reader = new ShardReader(opening.stream, shard, from, opening.signal)
    if (from.ShardIteratorType === 'LATEST') await reader.open()
    return { reader, first: [], anchor }
  }
  // An anchor at the very end of retention would have expired by the time of any resume.
  const isBeforeAll = start.kind === 'time' && start.at <= opening.keptSince
  if (start.kind === 'earliest' || isBeforeAll) return begin({ ShardIteratorType: 'TRIM_HORIZON' })
  if (start.kind === 'latest') return begin({ ShardIteratorType: 'LATEST' }, timeAnchor(Date.now()))
  if (start.kind === 'time') return begin(atTime(start.at), timeAnchor(Math.ceil(start.at)))
  const { position } = start
  const at = anchoredTime(position)
  if (at === undefined) {
    const isBefore = position.startsWith(BEFORE)
    return openAtRecord(opening, shard, position.slice(Number(isBefore)), isBefore || start.kind === 'position')
  }
  if (at < opening.keptSince) throw positionExpired(`The stream no longer reaches back to ${new Date(at).toJSON()}.`)
  return begin(atTime(at), position)
}

/** For each shard that has any, the position just before its share of the stream's newest `count` records. */
export async function positionsOfLast(
  { stream, keptSince, signal }: Opening,
  shards: readonly Shard[],
  count: number,
): Promise<Record<string, string>> {
  const tailOf = async (shard: Shard, since: number): Promise<Message[]> => {
    const reader = new ShardReader(stream, shard, atTime(since), signal)
    let tail: Message[] = []
    while (!reader.caughtUp)
      tail = tail.concat((await reader.poll()).map((message) => ({ ...message, body: null }))).slice(-count)
    return tail
  }
  for (let span = FIRST_SPAN_MS; ; span *= 12) {
    const since = Math.max(keptSince, Date.now() - span)
    const tails = await Promise.all(shards.map((shard) => tailOf(shard, since)))
    const newest = tails.flat().sort((a, b) => Number(a.sentAt) - Number(b.sentAt))
    if (newest.length < count && since > keptSince) continue
    // Reversed, so that a shard's oldest entry is the one that stays.
    return Object.fromEntries(
      newest
        .slice(-count)
        .reverse()
        .map(({ partition, position }) => [partition, BEFORE + position]),
    )
  }
}
