import type { Message as AmqpMessage } from 'amqplib'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import { Inbox } from '../common/inbox.ts'
import {
  anchoredTime,
  countedPosition,
  type PartitionStart,
  positionExpired,
  startIn,
  timeAnchor,
} from '../common/log-reading.ts'
import type { Browse, BrowseOptions, ReadCtx } from '../contract.ts'
import type { Broker } from './broker.ts'
import { toMessage } from './message.ts'

type Offset = 'first' | 'last' | { readonly '!': 'int64' | 'timestamp'; readonly value: number }

/** AMQP does not say where a stream ends, so its last chunk is read until the broker falls quiet. */
const QUIET_MS = 300
const BUSY_STREAM_MS = 1_000

/** Yields an empty batch after each quiet spell. Acknowledging only gives credit: a stream keeps its messages. */
async function* read(broker: Broker, queue: string, offset: Offset, signal: AbortSignal): AsyncIterable<Message[]> {
  const channel = await broker.link.channel()
  const inbox = new Inbox<AmqpMessage>()
  const source = { vhost: broker.config.vhost, isStream: true }
  const gone = new Failure('not-found', `RabbitMQ ended the read of "${queue}".`, 'Check that the stream still exists.')
  channel.onClose((failure) => inbox.fail(failure))
  try {
    await channel.call((raw) => raw.prefetch(broker.config.prefetch))
    const options = { arguments: { 'x-stream-offset': offset } }
    await channel.call((raw) =>
      raw.consume(queue, (message) => (message ? inbox.push(message) : inbox.fail(gone)), options),
    )
    while (!signal.aborted) {
      let batch = await inbox.pull(signal, QUIET_MS)
      if (batch.length === 0) {
        // A round trip, so that a slow link is not taken for a quiet broker.
        await channel.call((raw) => raw.prefetch(broker.config.prefetch))
        batch = inbox.drain()
      }
      yield batch.map((message) => toMessage(message, source))
      const last = batch.at(-1)
      if (last && !channel.failure) channel.raw.ack(last, true)
    }
  } finally {
    await channel.close()
  }
}

/** -1 for an empty stream. */
async function edgeOffset(broker: Broker, queue: string, edge: 'first' | 'last', signal: AbortSignal): Promise<number> {
  const giveUpAt = Date.now() + BUSY_STREAM_MS
  let offset = -1
  for await (const batch of read(broker, queue, edge, signal)) {
    if (batch.length === 0) break
    offset = Number(batch.at(edge === 'first' ? 0 : -1)?.position)
    if (edge === 'first' || Date.now() > giveUpAt) break
  }
  return offset
}

/** `exact` is set where a position was named, which retention may have removed since. */
function resolveStart(
  start: PartitionStart,
  end: number,
): { readonly offset: number; readonly exact?: boolean } | { readonly time: number } {
  switch (start.kind) {
    case 'earliest':
      return { offset: 0 }
    case 'latest':
      return { offset: end + 1 }
    case 'last':
      return { offset: Math.max(0, end + 1 - start.count) }
    case 'time':
      return { time: start.at }
    default: {
      const time = anchoredTime(start.position)
      if (time !== undefined) return { time }
      const offset = countedPosition(start.position, 'a stream offset')
      return offset < 0 ? { offset: 0 } : { offset: offset + Number(start.kind === 'after'), exact: true }
    }
  }
}

async function* browse(
  broker: Broker,
  queue: string,
  start: Start,
  options: BrowseOptions,
  ctx: ReadCtx,
): AsyncIterable<Message[]> {
  const { signal } = ctx
  const end = await edgeOffset(broker, queue, 'last', signal)
  const from = resolveStart(startIn(start, ''), end)
  if ('offset' in from) {
    const first = from.exact ? await edgeOffset(broker, queue, 'first', signal) : 0
    if (first > from.offset) {
      throw positionExpired(`Offset ${from.offset} has expired; the stream now begins at ${first}.`)
    }
    options.onAnchored?.(from.exact || from.offset > 0 ? { '': String(from.offset - 1) } : {})
    if (!options.follow && from.offset > end) return
  } else {
    ctx.note('A stream is found by time in whole chunks and seconds, so a few earlier messages may show.')
    options.onAnchored?.({ '': timeAnchor(Math.max(0, Math.floor(from.time))) })
  }
  const offset: Offset =
    'offset' in from ? { '!': 'int64', value: from.offset } : { '!': 'timestamp', value: Math.floor(from.time / 1000) }
  const limit = options.follow ? Number.POSITIVE_INFINITY : end
  let remaining = options.max
  for await (const batch of read(broker, queue, offset, signal)) {
    const wanted = batch.filter(({ position }) => Number(position) <= limit).slice(0, remaining)
    if (wanted.length > 0) yield wanted
    remaining -= wanted.length
    // A time after the last message gives nothing at all.
    const nothingSince = batch.length === 0 && 'time' in from && remaining === options.max && !options.follow
    if (remaining < 1 || nothingSince || Number(batch.at(-1)?.position) >= limit) return
  }
}

export function streamBrowse(broker: Broker, queue: string): Browse {
  return { positioned: true, from: (start, options, ctx) => browse(broker, queue, start, options, ctx) }
}
