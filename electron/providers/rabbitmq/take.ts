import { unless } from '../common/failures.ts'
import type { Delivery, ReadCtx, TakeOptions } from '../contract.ts'
import type { Broker } from './broker.ts'
import { fetchByConsumer, fetchByGet } from './fetchers.ts'
import { type AmqpDelivery, Holding } from './holding.ts'

/** Small, because the size of the messages is not known yet. */
const FIRST_ROUND = 50
const ROUND_BYTES = 16 * 1024 * 1024

function nextRoundSize(last: readonly AmqpDelivery[], prefetch: number): number {
  const bytes = last.reduce((sum, { message }) => sum + (message.body?.length ?? 0), 1)
  return Math.min(prefetch, Math.ceil((ROUND_BYTES * last.length) / bytes))
}

export async function* take(
  broker: Broker,
  queue: string,
  options: TakeOptions,
  ctx: ReadCtx,
): AsyncIterable<Delivery[]> {
  const { prefetch } = broker.config
  const info = await unless(['forbidden'], broker.management.queue(queue, ctx.signal)).catch((error: unknown) => {
    if (!ctx.signal.aborted) throw error
  })
  if (options.max < 1 || ctx.signal.aborted) return
  const link = info ? broker.link : await broker.cautiousLink.get()
  const holding = new Holding(broker, await link.channel(), queue)
  const fetch = (info?.auto_delete === false ? fetchByConsumer : fetchByGet)(holding, ctx)

  let remaining = options.max
  let next: Promise<AmqpDelivery[]> | undefined
  const startRound = (size: number, waitUntil = 0): void => {
    if (next || remaining < 1 || ctx.signal.aborted) return
    next = fetch(Math.min(size, remaining), waitUntil)
    // It may fail while the caller is busy; it is awaited afterwards.
    next.catch(() => undefined)
  }
  try {
    startRound(Math.min(FIRST_ROUND, prefetch), Date.now() + options.waitSeconds * 1000)
    while (next) {
      const round: AmqpDelivery[] = await next
      next = undefined
      if (round.length === 0) return
      remaining -= round.length
      const size = nextRoundSize(round, prefetch)
      // The broker fetches the next round while the caller works through this one.
      if (options.streaming) startRound(size)
      yield round
      startRound(size)
    }
  } finally {
    // Only a caller that walks away without aborting leaves a round unread.
    const unread = await next?.catch(() => [])
    if (unread) await holding.settle(unread, 'release')
    await holding.done()
  }
}
