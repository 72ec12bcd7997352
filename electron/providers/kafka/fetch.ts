import { fetchV4, fetchV10 } from '@platformatic/kafka'
import type { Message } from '../../../shared/model/message.ts'
import { Inbox } from '../common/inbox.ts'
import type { Cluster } from './cluster.ts'
import type { Link } from './link.ts'
import { readFetched } from './records.ts'

export interface Cursor {
  readonly partition: number
  readonly leader: number
  next: number
  /** Exclusive, and Infinity when following. */
  readonly end: number
}

const WAIT_MS = 500
/** A short look should not pull megabytes, so answers start small and grow. */
const FIRST_BYTES = 128 * 1024
const MOST_BYTES = 1024 * 1024

const isUnread = ({ next, end }: Cursor): boolean => next < end

async function fetchOnce(
  link: Link,
  topic: string,
  cursors: Cursor[],
  bytes: number,
  committedOnly: boolean,
): Promise<Message[]> {
  const partitions = cursors.filter(isUnread).map(({ partition, next }) => ({
    partition,
    fetchOffset: BigInt(next),
    partitionMaxBytes: bytes,
    currentLeaderEpoch: -1,
    lastFetchedEpoch: -1,
  }))
  // The first partition asked for may fill the answer, so they take turns.
  cursors.push(...cursors.splice(0, 1))
  const noSession = [0, -1] as const
  const request = [{ topicId: topic, partitions }]
  // Brokers hand out zstd batches from version 10 on.
  const versions = [fetchV10.api, fetchV4.api]
  const answer = await link.call(versions, WAIT_MS, 1, bytes, Number(committedOnly), ...noSession, request, [], '')
  return (answer.responses[0]?.partitions ?? []).flatMap((fetched) => {
    const cursor = cursors.find(({ partition }) => partition === fetched.partitionIndex)
    if (!cursor) return []
    const { messages, next } = readFetched(topic, fetched, cursor.next, cursor.end)
    cursor.next = next
    return messages
  })
}

/** Reads every cursor to its end, one answer ahead of the caller for each leader. A quiet spell gives an empty batch. */
export async function* fetchRecords(
  cluster: Cluster,
  topic: string,
  cursors: readonly Cursor[],
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  const links: Link[] = []
  const answers = new Inbox<{ readonly messages: Message[]; fetchMore(): void }>()
  let waiting = 0
  const fetchFrom = (link: Link, led: Cursor[], bytes: number): void => {
    if (!led.some(isUnread)) return
    waiting++
    const fetchMore = (): void => fetchFrom(link, led, Math.min(bytes * 2, MOST_BYTES))
    fetchOnce(link, topic, led, bytes, cluster.config.committedOnly).then(
      (messages) => answers.push({ messages, fetchMore }),
      (error: unknown) => answers.fail(error),
    )
  }
  try {
    for (const [leader, led] of Map.groupBy(cursors.filter(isUnread), (cursor) => cursor.leader)) {
      const link = await cluster.dedicated(leader)
      links.push(link)
      fetchFrom(link, led, FIRST_BYTES)
    }
    while (waiting > 0 && !signal.aborted) {
      for (const { messages, fetchMore } of await answers.pull(signal)) {
        waiting--
        answers.throwIfFailed()
        fetchMore()
        yield messages
      }
    }
  } finally {
    await Promise.all(links.map((link) => link.close()))
  }
}
