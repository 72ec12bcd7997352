import { type ConsumerInfo, RetentionPolicy } from '@nats-io/jetstream'
import { createInbox, type Msg, millis, nanos } from '@nats-io/transport-node'
import pMap from 'p-map'
import { Failure } from '../../../shared/model/errors.ts'
import { outcomeUnknown } from '../common/failures.ts'
import { Inbox } from '../common/inbox.ts'
import { noAnswer } from '../common/network-errors.ts'
import { failed, OK } from '../common/results.ts'
import { TimedLeases } from '../common/settling.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { Delivery, ItemResult, Outcome, ReadCtx, Receive, TakeOptions } from '../contract.ts'
import type { Link } from './link.ts'
import { deliveredMessage } from './message.ts'
import { streamName } from './names.ts'
import { subscribe } from './subscription.ts'

const BATCH = 256
/** A pull cannot be called off, so a long wait is made of short ones, each awaited to its end. */
const WAIT_MS = 400
const LONGEST_HOLD_SECONDS = 12 * 3600
const ANSWERS: Readonly<Record<Outcome, string>> = { ack: '+ACK', release: '-NAK', 'dead-letter': '+TERM' }
const NEVER = new AbortController().signal
const MAY_NOT_ANSWER = new Failure('forbidden', 'The user may not acknowledge.', 'Allow it to publish on $JS.ACK.>.')
const TERM_DELETES = new Failure(
  'unroutable',
  'This stream removes a message that is terminated.',
  'Move the message to another stream, or acknowledge it.',
)

/** One pull request. It ends with a full batch, or with a status that says there is no more. */
async function pull(link: Link, { stream_name, name }: ConsumerInfo, batch: number): Promise<Msg[]> {
  const inbox = new Inbox<Msg>()
  const reply = createInbox()
  const unsubscribe = await subscribe(link, reply, {}, inbox)
  try {
    // Without an expiry, a consumer that is at its max_ack_pending leaves even a no-wait pull unanswered.
    const request = JSON.stringify({ batch, no_wait: true, expires: nanos(WAIT_MS) })
    const subject = `${link.apiPrefix}.CONSUMER.MSG.NEXT.${stream_name}.${name}`
    await link.ask(async () => link.client.publish(subject, request, { reply }))
    const taken: Msg[] = []
    while (taken.length < batch) {
      const arrived = await inbox.pull(NEVER, ANSWER_TIMEOUT_MS)
      if (arrived.length === 0 && taken.length === 0) throw noAnswer(link.where)
      taken.push(...arrived.filter((message) => message.reply))
      const status = arrived.find((message) => !message.reply)?.headers
      if (status && ![404, 408].includes(status.code) && taken.length === 0) {
        const said = `The consumer answered ${status.code} ${status.description}.`
        throw new Failure('broker', said, 'Check that it still exists, and its limits on pulls.')
      }
      if (status || arrived.length === 0) break
    }
    return taken
  } finally {
    await unsubscribe()
  }
}

/** The client's errors can name the subject, which is the handle, so none is passed on. */
function answer(link: Link, deliveries: readonly Delivery[], word: string): Promise<ItemResult[]> {
  const refusal = ({ code }: Failure): ItemResult =>
    failed(code === 'forbidden' ? MAY_NOT_ANSWER : outcomeUnknown('The consumer did not confirm it.'))
  const answerOne = ({ handle }: Delivery): Promise<ItemResult> =>
    link.ask(() => link.client.request(handle.value, word, { timeout: ANSWER_TIMEOUT_MS })).then(() => OK, refusal)
  return pMap(deliveries, answerOne, { concurrency: BATCH })
}

export function createReceive(link: Link, info: ConsumerInfo, readInfo: () => Promise<ConsumerInfo>): Receive {
  const { stream_name: stream, config } = info
  const ackWaitSeconds = millis(config.ack_wait ?? 0) / 1000
  const leases = new TimedLeases('Its ack wait has passed.')

  function extend(deliveries: readonly Delivery[], seconds: number): Promise<ItemResult[]> {
    // "In progress" restarts the consumer's own wait. Any other length is a nak with a delay, which can still be acked.
    const word = seconds === ackWaitSeconds ? '+WPI' : `-NAK ${JSON.stringify({ delay: nanos(seconds * 1000) })}`
    return leases.extend(deliveries, seconds, (valid) => answer(link, valid, word))
  }

  async function* take(options: TakeOptions, { signal, cutShort }: ReadCtx): AsyncIterable<Delivery[]> {
    const { visibilitySeconds = ackWaitSeconds } = options
    let waitUntil = Date.now() + options.waitSeconds * 1000
    for (let remaining = options.max; remaining > 0 && !signal.aborted; ) {
      const askedAt = Date.now()
      const taken = await pull(link, info, Math.min(remaining, BATCH, config.max_batch || BATCH))
      if (taken.length === 0 && Date.now() < waitUntil) continue
      if (taken.length === 0) {
        const {
          num_pending,
          num_ack_pending,
          config: { max_ack_pending: most = -1 },
        } = await readInfo()
        if (num_pending > 0 && most > 0 && num_ack_pending >= most) {
          cutShort(
            `The consumer gives out at most ${most} unacknowledged messages (max_ack_pending), and ${num_pending} more are waiting.`,
          )
        }
        return
      }
      const deliveries = taken.map((message) => ({
        message: deliveredMessage(message),
        handle: { kind: 'ackSubject', value: String(message.reply) },
        expiresAt: askedAt + ackWaitSeconds * 1000,
        lost: () => undefined,
      }))
      if (visibilitySeconds !== ackWaitSeconds) await extend(deliveries, visibilitySeconds)
      yield deliveries
      remaining -= deliveries.length
      waitUntil = 0
    }
  }

  /** A terminated message is only skipped by this consumer where the stream keeps it regardless. */
  async function deadLetterRoute(): Promise<string | undefined> {
    const { retention } = (await link.ask(() => link.jetStream.streams.info(stream))).config
    return retention === RetentionPolicy.Limits ? streamName(stream) : undefined
  }

  return {
    cost: 'A receive is a delivery of this consumer: its workers do not get the message meanwhile, and it counts toward max_deliver.',
    releaseScope: 'message',
    visibility: { defaultSeconds: ackWaitSeconds, maxSeconds: Math.max(ackWaitSeconds, LONGEST_HOLD_SECONDS) },
    async risks() {
      const { max_deliver: deliveryLimit = -1 } = (await readInfo()).config
      const explanation = `The consumer gives up on a message after ${deliveryLimit} deliveries.`
      return deliveryLimit > 0 ? [{ explanation, deliveryLimit }] : []
    },
    deadLetterRoute,
    take,
    extend,
    async settle(deliveries, outcome) {
      if (outcome === 'dead-letter' && !(await deadLetterRoute())) return deliveries.map(() => failed(TERM_DELETES))
      return leases.settle(deliveries, (valid) => answer(link, valid, ANSWERS[outcome]))
    },
  }
}
