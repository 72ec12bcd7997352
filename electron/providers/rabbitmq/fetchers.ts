import { pause } from '../../support/pause.ts'
import { Inbox } from '../common/inbox.ts'
import { noAnswer } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { ReadCtx } from '../contract.ts'
import { pipelinedGet } from './amqplib-internals.ts'
import type { AmqpDelivery, Holding } from './holding.ts'

/** Takes up to `count` messages and never more. On an empty queue it waits for one until `waitUntil`. */
type Fetch = (count: number, waitUntil: number) => Promise<AmqpDelivery[]>

const NEVER = new AbortController().signal
const QUIET_MS = 250
const PATIENCE_MS = 3_000
const POLL_MS = 200

/**
 * A consumer for each round. Prefetch is counted per consumer, so settling an earlier round
 * gives this one no more credit, and the broker cannot send a message that was not asked for.
 */
export function fetchByConsumer(holding: Holding, ctx: ReadCtx): Fetch {
  const { channel, queue } = holding
  const inbox = new Inbox<AmqpDelivery>()
  channel.onClose((failure) => inbox.fail(failure))

  async function collect(wanted: number): Promise<AmqpDelivery[]> {
    let round: AmqpDelivery[] = []
    let lastArrival = Date.now()
    while (round.length < wanted) {
      // An abort does not cut this short: a message on its way to a cancelled consumer would count as delivered.
      const arrived = await inbox.pull(NEVER, QUIET_MS)
      round = round.concat(arrived)
      if (arrived.length > 0) lastArrival = Date.now()
      else if ((await holding.readyCount()) === 0 && inbox.size === 0) break
      else if (inbox.size === 0 && Date.now() - lastArrival > PATIENCE_MS) {
        ctx.note('RabbitMQ is giving the waiting messages to another consumer, such as a single active one.')
        break
      }
    }
    return round
  }

  let prefetch = 0
  return async (count, waitUntil) => {
    const ready = await holding.readyCount()
    if (ready === 0 && Date.now() >= waitUntil) return []
    const wanted = Math.min(count, Math.max(ready, 1))
    if (wanted !== prefetch) await channel.call((raw) => raw.prefetch(wanted))
    prefetch = wanted
    const { consumerTag } = await channel.call((raw) =>
      raw.consume(queue, (message) => message && inbox.push(holding.accept(message))),
    )
    const round = ready > 0 ? await collect(wanted) : await inbox.pull(ctx.signal, waitUntil - Date.now())
    await channel.call((raw) => raw.cancel(consumerTag))
    return round.concat(inbox.drain())
  }
}

/** Slower, but it is no consumer: an auto-delete queue is deleted, messages and all, when its last one leaves. */
export function fetchByGet(holding: Holding, ctx: ReadCtx): Fetch {
  const { channel, queue } = holding
  const answers = new Inbox<AmqpDelivery | undefined>()
  const get = pipelinedGet(channel.raw, (message) => answers.push(message && holding.accept(message)))
  channel.onClose((failure) => answers.fail(failure))

  async function getMany(count: number): Promise<AmqpDelivery[]> {
    for (let sent = 0; sent < count; sent++) get(queue)
    let round: (AmqpDelivery | undefined)[] = []
    while (round.length < count) {
      const arrived = await answers.pull(NEVER, ANSWER_TIMEOUT_MS)
      if (arrived.length === 0) throw noAnswer('RabbitMQ')
      round = round.concat(arrived)
    }
    return round.filter((delivery) => delivery !== undefined)
  }

  return async (count, waitUntil) => {
    for (;;) {
      const round = await getMany(Math.min(count, Math.max(await holding.readyCount(), 1)))
      if (round.length > 0 || Date.now() >= waitUntil) return round
      await pause(POLL_MS, ctx.signal)
      if (ctx.signal.aborted) return []
    }
  }
}
