import type { Message } from '../../../shared/model/message.ts'
import { Inbox } from '../common/inbox.ts'
import type { JmsDestination } from '../common/jolokia.ts'
import { noAnswer } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { Browse, ReadCtx } from '../contract.ts'
import type { Broker } from './broker.ts'
import type { Frame, Link } from './link.ts'
import { ackHeaders } from './link.ts'
import { toMessage } from './message.ts'
import { stompName } from './names.ts'

const BROKER_PAGE_SIZE = 400
const WINDOW = 200

/** Up to `max` frames of a browse. Acknowledging one only asks for the next: a browser removes nothing. */
export async function* browseFrames(
  link: Link,
  destination: string,
  max: number,
  signal: AbortSignal,
): AsyncIterable<Frame[]> {
  const inbox = new Inbox<Frame>()
  const stopListening = link.life.onEnd((failure) => inbox.fail(failure))
  // Only this exact spelling browses; anything else consumes.
  const headers = { destination, browser: 'true', 'activemq.prefetchSize': String(Math.min(max, WINDOW)) }
  const id = await link.subscribe({ ...headers, ack: 'client-individual' }, (frame) =>
    frame.headers.get('browser') === 'end' && frame.headers.get('message-id') === '0' ? inbox.end() : inbox.push(frame),
  )
  try {
    for (let remaining = max; remaining > 0; ) {
      const frames = (await inbox.pull(signal, ANSWER_TIMEOUT_MS)).slice(0, remaining)
      if (frames.length === 0 && (inbox.finished || signal.aborted)) return
      if (frames.length === 0) throw noAnswer('ActiveMQ')
      remaining -= frames.length
      yield frames
      if (remaining > 0) for (const frame of frames) link.write('ACK', ackHeaders(frame))
    }
  } finally {
    stopListening()
    await link.unsubscribe(id).catch(() => undefined)
  }
}

async function* browse(broker: Broker, queue: JmsDestination, max: number, ctx: ReadCtx): AsyncIterable<Message[]> {
  if (max < 1 || ctx.signal.aborted) return
  const size = async (): Promise<number | undefined> =>
    (await broker.config.jolokia?.destination(queue, ctx.signal).catch(() => undefined))?.QueueSize
  const sizeBefore = await size()
  const link = await broker.link(ctx.signal)
  let seen = 0
  try {
    for await (const frames of browseFrames(link, stompName(queue), max, ctx.signal)) {
      seen += frames.length
      yield frames.map(toMessage)
    }
  } finally {
    await link.close()
  }
  if (seen >= max || ctx.signal.aborted) return
  // The end marker looks the same whether or not the broker held messages back.
  const total = sizeBefore === undefined ? undefined : Math.min(sizeBefore, (await size()) ?? sizeBefore)
  if (total !== undefined && seen < total) {
    ctx.cutShort(`${seen} of ${total}: the broker's browse page size or memory limit held the rest back.`)
  } else if (total === undefined && seen === BROKER_PAGE_SIZE) {
    ctx.cutShort(`${seen} of possibly more: that is the broker's browse page size. A Jolokia URL would give the total.`)
  }
}

export function queueBrowse(broker: Broker, queue: JmsDestination): Browse {
  return { positioned: false, from: (_start, { max }, ctx) => browse(broker, queue, max, ctx) }
}
