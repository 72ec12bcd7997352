import { Failure } from '../../../shared/model/errors.ts'
import { voidLease } from '../common/failures.ts'
import type { JmsDestination } from '../common/jolokia.ts'
import { eachAccepted } from '../common/results.ts'
import { settleByHolding } from '../common/settling.ts'
import type { Delivery, ItemResult, Receive } from '../contract.ts'
import type { Broker } from './broker.ts'
import { type Holding, StompDelivery } from './holding.ts'
import { FAILURE_CAUSE, ORIGINAL_DESTINATION } from './message.ts'
import { isDeadLetterQueue, SHARED_DEAD_LETTER_QUEUE, stompName } from './names.ts'
import { adapt, requireCarriableHeaders, type SendFrame, toFrame } from './outgoing.ts'
import { sendFrames } from './publish.ts'
import { take } from './take.ts'

/** The queue's own dead-letter queue where the broker has one, and else the shared one. */
async function deadLetterQueue(
  { config }: Broker,
  queue: JmsDestination,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (isDeadLetterQueue(queue)) return undefined
  for (const name of [`DLQ.${queue.name}`, `${SHARED_DEAD_LETTER_QUEUE}.Queue.${queue.name}`]) {
    if (await config.jolokia?.destination({ kind: 'queue', name }, signal).catch(() => undefined)) return name
  }
  return SHARED_DEAD_LETTER_QUEUE
}

/**
 * A NACK discards a non-persistent message, one already in the dead-letter queue, and any under a discarding policy,
 * which STOMP cannot see. So a copy is sent and confirmed, and only then is the original acknowledged.
 */
async function deadLetter(
  broker: Broker,
  queue: JmsDestination,
  holding: Holding,
  deliveries: readonly StompDelivery[],
  signal: AbortSignal,
): Promise<ItemResult[]> {
  const name = await deadLetterQueue(broker, queue, signal)
  const target = stompName({ kind: 'queue', name: name ?? '' })
  const copyOf = (delivery: StompDelivery): { delivery: StompDelivery; frame: SendFrame } => {
    if (!name)
      throw new Failure('unroutable', 'This message is already in a dead-letter queue.', 'Redrive it or delete it.')
    requireCarriableHeaders(holding.check(delivery).message)
    const adapted = adapt(delivery.message)
    if (!adapted.ok) throw Failure.from(adapted.error)
    const { headers, body } = toFrame(adapted.outgoing, target)
    const facts = {
      persistent: 'true',
      [ORIGINAL_DESTINATION]: stompName(queue),
      [FAILURE_CAUSE]: 'Dead-lettered by hand in Queuelens',
    }
    return { delivery, frame: { headers: { ...headers, ...facts }, body } }
  }
  return eachAccepted(deliveries, copyOf, async (copies) => {
    const sent = await sendFrames(
      broker,
      target,
      copies.map(({ frame }) => frame),
    )
    const confirmed = copies.filter((_, index) => sent[index]?.ok).map(({ delivery }) => delivery)
    const acknowledged = (await holding.acknowledge(confirmed)).values()
    return sent.map((result) => (result.ok ? (acknowledged.next().value as ItemResult) : result))
  })
}

function ownDelivery(delivery: Delivery): StompDelivery {
  if (delivery instanceof StompDelivery) return delivery
  throw voidLease('This message was not received from ActiveMQ.')
}

export function createReceive(broker: Broker, queue: JmsDestination): Receive {
  return {
    cost: "Released messages go back together and are marked as redelivered, which a JMS consumer's redelivery policy counts.",
    releaseScope: 'batch',
    // The broker has no delivery limit of its own.
    risks: async () => [],
    deadLetterRoute: ({ signal }) => deadLetterQueue(broker, queue, signal),
    take: (options, ctx) => take(broker, stompName(queue), options, ctx),
    settle: (deliveries, outcome, { signal }) =>
      settleByHolding(deliveries, ownDelivery, (holding, members) => {
        if (outcome === 'dead-letter') return deadLetter(broker, queue, holding, members, signal)
        return outcome === 'ack' ? holding.acknowledge(members) : holding.release(members)
      }),
  }
}
