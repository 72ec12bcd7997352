import type { Shard } from '@aws-sdk/client-kinesis'
import pMap from 'p-map'
import type { Message, Start } from '../../../shared/model/message.ts'
import { invalid } from '../common/failures.ts'
import { Inbox } from '../common/inbox.ts'
import { requirePartition, startIn, upTo } from '../common/log-reading.ts'
import type { Browse, BrowseOptions } from '../contract.ts'
import type { ShardReader } from './shard-reader.ts'
import { type Opening, type OpenShard, openShard, positionsOfLast } from './start.ts'
import { isClosed, parentsOf, type Stream, shardsOf, summaryOf } from './stream.ts'

const HOUR_MS = 3_600_000
const OPENED_AT_ONCE = 16

type Waiting = OpenShard & { readonly parents: readonly string[] }

const idOf = ({ ShardId }: Shard): string => String(ShardId)

/** A tail reads a child only after its parents, so where it has a record of the child, they are done with. */
function finishedShards(shards: readonly Shard[], start: Start): Set<string> {
  const finished = new Set<string>()
  // Children are listed after their parents.
  for (const shard of shards.toReversed()) {
    const own = startIn(start, idOf(shard))
    const hasBeenRead = finished.has(idOf(shard)) || (own.kind === 'after' && /^\d/.test(own.position))
    if (hasBeenRead) for (const parent of parentsOf(shard)) finished.add(parent)
  }
  return finished
}

async function openShards(opening: Opening, shards: readonly Shard[], start: Start): Promise<Waiting[]> {
  const finished = finishedShards(shards, start)
  let lastPositions: Promise<Record<string, string>> | undefined
  const open = async (shard: Shard): Promise<Waiting> => {
    let own = startIn(start, idOf(shard))
    if (own.kind === 'last') {
      lastPositions ??= positionsOfLast(opening, shards, own.count)
      const position = (await lastPositions)[idOf(shard)]
      own = position ? { kind: 'after', position } : { kind: 'latest' }
    }
    return { ...(await openShard(opening, shard, own)), parents: parentsOf(shard) }
  }
  return pMap(
    shards.filter((shard) => !finished.has(idOf(shard))),
    open,
    { concurrency: OPENED_AT_ONCE },
  )
}

async function* read(
  stream: Stream,
  start: Start,
  { follow, onAnchored }: BrowseOptions,
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  const [shards, summary] = await Promise.all([shardsOf(stream, signal), summaryOf(stream, signal)])
  requirePartition(start, shards.map(idOf))
  if (start.kind === 'position' && start.partition === undefined && shards.length > 1) {
    throw invalid(
      'A sequence number belongs to one shard, and this stream has several.',
      'Name the shard as the partition.',
    )
  }
  const opening = { stream, signal, keptSince: Date.now() - (summary.RetentionPeriodHours ?? 24) * HOUR_MS }
  let waiting = await openShards(opening, shards, start)
  onAnchored?.(Object.fromEntries(waiting.flatMap(({ reader, anchor }) => (anchor ? [[reader.id, anchor]] : []))))

  const known = new Set(shards.map(idOf))
  const unfinished = new Set(waiting.map(({ reader }) => reader.id))
  const answers = new Inbox<{ readonly reader: ShardReader; readonly messages: Message[] }>()
  while (unfinished.size > 0 && !signal.aborted) {
    // Records of one key stay in order only if a shard is read after those that it came from.
    const { ready = [], blocked = [] } = Object.groupBy(waiting, ({ parents }) =>
      parents.some((parent) => unfinished.has(parent)) ? 'blocked' : 'ready',
    )
    waiting = blocked
    for (const { reader, first } of ready) answers.push({ reader, messages: first })
    for (const { reader, messages } of await answers.pull(signal)) {
      answers.throwIfFailed()
      yield messages
      if (!(follow ? reader.ended : reader.caughtUp)) {
        reader.poll().then(
          (more) => answers.push({ reader, messages: more }),
          (error: unknown) => answers.fail(error),
        )
        continue
      }
      unfinished.delete(reader.id)
      if (!follow || shards.some((shard) => idOf(shard) === reader.id && isClosed(shard))) continue
      const born = (await shardsOf(stream, signal)).filter((shard) => !known.has(idOf(shard)))
      for (const shard of born) known.add(idOf(shard))
      for (const shard of born) unfinished.add(idOf(shard))
      waiting.push(...(await openShards(opening, born, { kind: 'earliest' })))
    }
  }
}

export function streamBrowse(stream: Stream): Browse {
  return {
    positioned: true,
    async *from(start, options, { signal }) {
      // Ends the polls of the other shards when the caller has had enough.
      const done = new AbortController()
      try {
        yield* upTo(options.max, read(stream, start, options, AbortSignal.any([signal, done.signal])), signal)
      } finally {
        done.abort()
      }
    },
  }
}
