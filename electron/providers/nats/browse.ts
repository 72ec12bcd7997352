import type { ConsumerInfo, StreamState } from '@nats-io/jetstream'
import type { Message, Start } from '../../../shared/model/message.ts'
import { pause } from '../../support/pause.ts'
import { countedPosition, positionExpired, startIn, upTo } from '../common/log-reading.ts'
import type { Browse, BrowseOptions, ReadCtx } from '../contract.ts'
import type { Link } from './link.ts'
import { storedMessage } from './message.ts'
import { matches } from './names.ts'

// Messages are asked for by sequence number. A consumer would be state on the server, and a work queue refuses one.

const FIRST_WINDOW = 8
const WIDEST_WINDOW = 256
const WINDOW_BYTES = 8 * 1024 * 1024
const POLL_MS = 250

const sequenceOf = (message: Message): number => Number(message.position)

async function stateOf(link: Link, stream: string): Promise<StreamState> {
  return (await link.ask(() => link.jetStream.streams.info(stream))).state
}

async function atOrAfter(link: Link, stream: string, seq: number, filter = '>'): Promise<Message | undefined> {
  const query = { seq, next_by_subj: filter }
  const stored = await link.ask(() => link.jetStream.streams.getMessage(stream, query))
  return stored ? storedMessage(stream, stored) : undefined
}

/** From `first` to `last` inclusive, asking for a window of sequence numbers at a time. */
async function* range(
  link: Link,
  stream: string,
  first: number,
  last: number,
  filter?: string,
): AsyncIterable<Message[]> {
  for (let next = first, window = FIRST_WINDOW; next <= last; ) {
    const asked = Array.from({ length: Math.min(window, last - next + 1) }, (_, index) => next + index)
    const answers = await Promise.all(asked.map((seq) => atOrAfter(link, stream, seq, filter)))
    const messages: Message[] = []
    // Where messages have been removed, several requests lead to the same one.
    for (const message of answers) {
      if (!message || sequenceOf(message) < next) continue
      next = sequenceOf(message) + 1
      if (sequenceOf(message) <= last) messages.push(message)
    }
    yield messages
    if (answers.includes(undefined)) return
    const largest = Math.max(1, ...messages.map(({ body }) => body?.length ?? 0))
    window = Math.ceil(Math.min(messages.length * 2, WIDEST_WINDOW, WINDOW_BYTES / largest)) || 1
  }
}

async function sequenceAt(link: Link, stream: string, state: StreamState, at: number): Promise<number> {
  let [low, high] = [state.first_seq, state.last_seq + 1]
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    const found = await atOrAfter(link, stream, Math.max(1, middle))
    if (found && Number(found.sentAt) < at) low = sequenceOf(found) + 1
    else high = middle
  }
  return low
}

/** Removed messages leave numbers unused, so it looks ever further back. */
async function sequenceOfLast(link: Link, stream: string, state: StreamState, count: number): Promise<number> {
  if (count >= state.messages) return state.first_seq
  if (!state.num_deleted) return state.last_seq + 1 - count
  let found: number[] = []
  for (let last = state.last_seq, reach = count; found.length < count && last >= state.first_seq; reach *= 4) {
    const earlier: number[] = []
    for await (const messages of range(link, stream, Math.max(1, last - reach + 1), last)) {
      earlier.push(...messages.map(sequenceOf))
    }
    found = earlier.concat(found)
    last -= reach
  }
  return found.at(-count) ?? state.first_seq
}

async function firstSequence(link: Link, stream: string, state: StreamState, given: Start): Promise<number> {
  const start = startIn(given, '')
  if (start.kind === 'earliest') return state.first_seq
  if (start.kind === 'latest') return state.last_seq + 1
  if (start.kind === 'time') return sequenceAt(link, stream, state, start.at)
  if (start.kind === 'last') return sequenceOfLast(link, stream, state, start.count)
  const seq = countedPosition(start.position, 'a sequence number') + Number(start.kind === 'after')
  if (Math.max(1, seq) < state.first_seq) {
    throw positionExpired(`Sequence ${seq} is gone; the stream now begins at ${state.first_seq}.`)
  }
  if (start.kind === 'after' && seq > state.last_seq + 1) {
    throw positionExpired(`The stream no longer reaches sequence ${seq}; was it made anew?`)
  }
  return seq
}

async function* readStream(
  link: Link,
  stream: string,
  start: Start,
  { follow, onAnchored }: BrowseOptions,
  ctx: ReadCtx,
): AsyncIterable<Message[]> {
  let state = await stateOf(link, stream)
  let next = Math.max(1, await firstSequence(link, stream, state, start))
  onAnchored?.({ '': String(next - 1) })
  while (!ctx.signal.aborted) {
    if (next < state.first_seq) {
      ctx.note(`Sequences ${next} to ${state.first_seq - 1} were removed before they could be read.`)
    }
    yield* range(link, stream, next, state.last_seq)
    if (!follow) return
    if (next > state.last_seq) await pause(POLL_MS, ctx.signal)
    next = Math.max(next, state.last_seq + 1)
    state = await stateOf(link, stream)
  }
}

export function streamBrowse(link: Link, stream: string): Browse {
  return {
    positioned: true,
    from: (start, options, ctx) => upTo(options.max, readStream(link, stream, start, options, ctx), ctx.signal),
  }
}

export function filtersOf({ config }: ConsumerInfo): string[] {
  return config.filter_subjects ?? [config.filter_subject || '>']
}

async function* readBacklog(link: Link, info: ConsumerInfo, ctx: ReadCtx): AsyncIterable<Message[]> {
  const { stream_name: stream, num_ack_pending: held, ack_floor: floor, delivered } = info
  if (held > 0) ctx.note('Messages that were acknowledged out of order may show among those still pending.')
  const filters = filtersOf(info)
  const first = (held > 0 ? floor : delivered).stream_seq + 1
  const { last_seq: last } = await stateOf(link, stream)
  for await (const messages of range(link, stream, first, last, filters.length === 1 ? filters[0] : undefined)) {
    yield messages.filter(({ source = '' }) => filters.some((filter) => matches(filter, source)))
  }
}

/** What a consumer has yet to acknowledge, read from its stream. */
export function backlogBrowse(link: Link, readInfo: () => Promise<ConsumerInfo>): Browse {
  return {
    positioned: false,
    async *from(_start, { max }, ctx) {
      yield* upTo(max, readBacklog(link, await readInfo(), ctx), ctx.signal)
    },
  }
}
