import { isUtf8 } from 'node:buffer'
import { valueText } from '../../../../shared/model/headers.ts'
import type { Message, Start } from '../../../../shared/model/message.ts'
import type { Browse, BrowseOptions } from '../../contract.ts'
import { invalid } from '../failures.ts'
import { headerFromBytes } from '../flat-headers.ts'
import { positionExpired, requirePartition, startIn, upTo } from '../log-reading.ts'
import { pairsOf, type RedisLink } from './link.ts'

const BEGINNING = '0-0'
const BLOCK_MS = 5_000
const FIRST_PAGE = 50
const PAGE_BYTES = 8 * 1024 * 1024

export type Entry = [id: Buffer, fields: Buffer[]]

export interface Stream {
  readonly link: RedisLink
  readonly key: string
  /** The first field with one of these names is the body. */
  readonly bodyFields: readonly string[]
}

export function entryMessage([entryId, flat]: Entry, bodyFields: readonly string[]): Message {
  const id = entryId.toString()
  const fields = pairsOf<Buffer>(flat)
  const bodyIndex = fields.findIndex(([name]) => bodyFields.includes(name))
  const [bodyField, body = null] = fields[bodyIndex] ?? []
  const headers = fields.filter((_, index) => index !== bodyIndex).map(([name, value]) => headerFromBytes(name, value))
  const members = (): string[] =>
    headers.map((header) => `${JSON.stringify(header.name)}:${JSON.stringify(valueText(header))}`)
  return {
    id,
    position: id,
    body,
    headers,
    properties: [],
    sentAt: Number.parseInt(id, 10),
    // Written by hand, since an object would merge repeated fields.
    decoded: body ? undefined : { layers: ['fields'], json: `{${members().join(',')}}` },
    unreadable: flat.some((name, index) => index % 2 === 0 && !isUtf8(name))
      ? 'The name of one of its fields is not text.'
      : undefined,
    native: body ? { bodyField, bodyIndex } : {},
  }
}

function compareIds(left: string, right: string): number {
  const [a, b] = [left, right].map((id) => {
    const [time = '', sequence = ''] = id.split('-')
    return (BigInt(time) << 64n) + BigInt(sequence)
  }) as [bigint, bigint]
  return Number(a > b) - Number(a < b)
}

export async function streamInfo({ link, key }: Stream): Promise<Map<string, unknown>> {
  return new Map(pairsOf(await link.call<unknown[]>('XINFO', 'STREAM', key)))
}

/** Every start comes down to the id that the read comes after. */
async function idBefore(stream: Stream, given: Start, info: ReadonlyMap<string, unknown>): Promise<string> {
  requirePartition(given, [''])
  const start = startIn(given, '')
  const newestUpTo = async (end: string, count: number): Promise<string[]> =>
    (await stream.link.call<Entry[]>('XREVRANGE', stream.key, end, '-', 'COUNT', count)).map(([id]) => id.toString())
  if (start.kind === 'earliest') return BEGINNING
  if (start.kind === 'latest') return (await newestUpTo('+', 1))[0] ?? BEGINNING
  if (start.kind === 'last') {
    let [id] = await newestUpTo('+', 1)
    for (let left = start.count; left > 0 && id; left -= 1_000)
      id = (await newestUpTo(id, Math.min(left, 1_000) + 1))[Math.min(left, 1_000)]
    return id ?? BEGINNING
  }

  const written = start.kind === 'time' ? String(Math.max(0, Math.ceil(start.at))) : start.position
  if (!/^\d{1,19}(-\d{1,19})?$/.test(written))
    throw invalid(`"${written}" is not an entry id.`, 'Give one like 1767225600000-0.')
  const id = written.includes('-') ? written : `${written}-0`
  const earlier = await newestUpTo(id, 2)
  if (start.kind !== 'after') return earlier.find((each) => each !== id) ?? BEGINNING
  const isLastGone = ['last-generated-id', 'max-deleted-entry-id'].some((name) => String(info.get(name)) === id)
  if (earlier.length > 0 || id === BEGINNING || isLastGone) return id
  throw positionExpired(`Entry ${id} is no longer in ${stream.key}, so some after it may have been trimmed.`)
}

async function* pages(
  stream: Stream,
  start: Start,
  { max, follow, onAnchored }: BrowseOptions,
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  const info = await streamInfo(stream)
  const end = String(info.get('last-generated-id'))
  let after = await idBefore(stream, start, info)
  const link = follow ? await stream.link.sibling(signal) : stream.link
  try {
    onAnchored?.({ '': after })
    for (let count = FIRST_PAGE; !signal.aborted && (follow || compareIds(after, end) < 0); ) {
      const blocking = follow ? ['BLOCK', BLOCK_MS] : []
      const reply = await link.call<[Buffer, Entry[]][] | null>(
        'XREAD',
        'COUNT',
        Math.min(count, max),
        ...blocking,
        'STREAMS',
        stream.key,
        after,
      )
      const entries = reply?.[0]?.[1] ?? []
      if (entries.length === 0 && !follow) return
      after = entries.at(-1)?.[0].toString() ?? after
      const bytes = entries.reduce((sum, [, fields]) => fields.reduce((size, field) => size + field.length, sum), 1)
      if (entries.length > 0) count = Math.min(1_000, Math.ceil((PAGE_BYTES * entries.length) / bytes))
      const within =
        follow || compareIds(after, end) <= 0 ? entries : entries.filter(([id]) => compareIds(id.toString(), end) <= 0)
      yield within.map((entry) => entryMessage(entry, stream.bodyFields))
    }
  } finally {
    if (follow) link.close()
  }
}

export function browseStream(stream: Stream): Browse {
  return {
    positioned: true,
    from: (start, options, { signal }) => upTo(options.max, pages(stream, start, options, signal), signal),
  }
}
