import type { Message } from '../../../shared/model/message.ts'
import { asBuffer } from '../../support/bytes.ts'
import { unless } from '../common/failures.ts'
import { pairsOf, type RedisLink } from '../common/redis/link.ts'

/** A larger value is left unread, since reading it on every change would load the server. */
const LARGEST_STRING = 1024 * 1024
const MOST_MEMBERS = 1_000
/** Bounds the memory that a burst of changes to large values takes. */
const READ_AT_ONCE = 100

/** For each type: the command that measures it, and the one that reads it. */
const READS: Readonly<Record<string, readonly [size: string, read: string, ...args: (string | number)[]]>> = {
  string: ['STRLEN', 'GET'],
  hash: ['HLEN', 'HGETALL'],
  list: ['LLEN', 'LRANGE', 0, -1],
  set: ['SCARD', 'SMEMBERS'],
  zset: ['ZCARD', 'ZRANGE', 0, -1, 'WITHSCORES'],
}

export function changeMessage(key: Buffer, event: string, database: number): Message {
  const native = { key: key.toString(), event, database }
  return {
    key,
    native,
    body: null,
    source: native.key,
    sentAt: Date.now(),
    headers: [],
    properties: [],
    decoded: { layers: ['key change'], json: JSON.stringify(native) },
  }
}

/** The changes with their keys' present values: a string is the body, and a collection is decoded to JSON. */
export async function* withValues(
  link: RedisLink,
  changes: readonly Message[],
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  // The key can be replaced by one of another type between the commands that read it.
  const withValue = async (change: Message): Promise<Message> =>
    (await unless(['broker', 'forbidden'], readValue(link, change))) ?? change
  for (let start = 0; start < changes.length && !signal.aborted; start += READ_AT_ONCE) {
    yield await Promise.all(changes.slice(start, start + READ_AT_ONCE).map(withValue))
  }
}

async function readValue(link: RedisLink, change: Message): Promise<Message> {
  // Reading a key that is missing would be announced as another miss, without end.
  if (change.native.event === 'keymiss') return change
  const key = asBuffer(change.key as Uint8Array)
  const type = String(await link.call('TYPE', key))
  const [measure, read, ...args] = READS[type] ?? []
  if (!measure || !read) return change
  const size = await link.call<number>(measure, key)
  const native = { ...change.native, type, size }
  if (size > (type === 'string' ? LARGEST_STRING : MOST_MEMBERS))
    return { ...change, native, unreadable: `This ${type} is too large to read on each change.` }
  const value = await link.call<Buffer | Buffer[] | null>(read, key, ...args)
  if (value === null) return change
  if (!Array.isArray(value)) return { ...change, native, body: value, decoded: undefined }
  const members =
    type === 'hash' || type === 'zset'
      ? Object.fromEntries(pairsOf<Buffer>(value).map(([name, each]) => [name, String(each)]))
      : value.map(String)
  return { ...change, native, decoded: { layers: [type], json: JSON.stringify(members) } }
}
