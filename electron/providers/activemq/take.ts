import { Inbox } from '../common/inbox.ts'
import type { Delivery, ReadCtx, TakeOptions } from '../contract.ts'
import type { Broker } from './broker.ts'
import { browseFrames } from './browse.ts'
import { Holding } from './holding.ts'
import type { Frame } from './link.ts'

/** STOMP never says that a queue is empty; the broker just falls quiet. */
const QUIET_MS = 400
const MAX_PREFETCH = 32_766
const PICK_BY_ID_UP_TO = 2_000
/** The broker refuses a header line over 10 KB. */
const SELECTOR_BYTES = 8_000

function selectors(ids: readonly string[]): { selector: string; count: number }[] {
  const quoted = ids.map((id) => `'${id.replaceAll("'", "''")}'`)
  // Escaping can double the length on the wire.
  const longest = Math.max(...quoted.map((id) => Buffer.byteLength(id) * 2 + 1))
  const size = Math.max(1, Math.floor(SELECTOR_BYTES / longest))
  return Array.from({ length: Math.ceil(ids.length / size) }, (_, index) => {
    const members = quoted.slice(index * size, (index + 1) * size)
    return { selector: `JMSMessageID IN (${members.join(',')})`, count: members.length }
  })
}

/**
 * Each ACK makes the broker send a subscription another message, hidden from real consumers and later marked as
 * redelivered. So a bounded take browses first and subscribes to just those ids, and a plain subscription
 * is used only for what that cannot find.
 */
export async function* take(
  broker: Broker,
  destination: string,
  options: TakeOptions,
  ctx: ReadCtx,
): AsyncIterable<Delivery[]> {
  const { signal } = ctx
  if (options.max < 1 || signal.aborted) return
  const holding = new Holding(await broker.link(signal))
  const { link } = holding
  const inbox = new Inbox<Frame>()
  const waitUntil = Date.now() + options.waitSeconds * 1000
  let remaining = options.max
  link.life.onEnd((failure) => (holding.isReleased ? inbox.end() : inbox.fail(failure)))

  const subscribe = (prefetch: number, extra = {}): Promise<void> =>
    holding.subscribe({ destination, 'activemq.prefetchSize': String(prefetch), ...extra }, (frame) =>
      inbox.push(frame),
    )

  /** Yields until `count` have come or the broker falls quiet, and returns how many came. */
  async function* collect(count: number, quietUntil = 0): AsyncGenerator<Delivery[], number> {
    let collected = 0
    while (collected < count) {
      let frames = await inbox.pull(signal, Math.max(QUIET_MS, collected === 0 ? quietUntil - Date.now() : 0))
      if (frames.length === 0 && !holding.isReleased) {
        // A round trip, so that a slow link is not taken for an empty queue.
        await link.barrier()
        frames = await inbox.pull(signal, QUIET_MS / 4)
      }
      if (frames.length === 0 || holding.isReleased) break
      const deliveries = frames.slice(0, remaining).map((frame) => holding.accept(frame))
      collected += deliveries.length
      remaining -= deliveries.length
      yield deliveries
      if (signal.aborted) break
    }
    return collected
  }
  const goOn = (): boolean => remaining > 0 && !signal.aborted && !holding.isReleased

  try {
    if (remaining <= PICK_BY_ID_UP_TO) {
      const ids: string[] = []
      for await (const frames of browseFrames(link, destination, remaining, signal)) {
        ids.push(...frames.map(({ headers }) => String(headers.get('message-id'))))
      }
      for (const { selector, count } of selectors(ids)) {
        if (!goOn()) break
        await subscribe(count, { selector })
        // A browse also shows what other consumers hold.
        if ((yield* collect(count)) < count) break
      }
    }
    // A caller that keeps a whole window unsettled has not emptied the queue, and gets a further window.
    for (let windowFull = true; windowFull && goOn(); ) {
      const prefetch = Math.min(remaining, options.streaming ? broker.config.prefetch : MAX_PREFETCH)
      const heldBefore = holding.size
      await subscribe(prefetch)
      yield* collect(remaining, remaining === options.max ? waitUntil : 0)
      windowFull = holding.size - heldBefore >= prefetch
    }
  } finally {
    await holding.endTake()
  }
}
