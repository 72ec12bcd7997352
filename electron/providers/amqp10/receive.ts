import type { Risk } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { headerText } from '../../../shared/model/headers.ts'
import { PROPERTY } from '../../../shared/model/message.ts'
import { unless, voidLease } from '../common/failures.ts'
import { settleByHolding } from '../common/settling.ts'
import type { Delivery, ReadCtx, Receive, TakeOptions } from '../contract.ts'
import { DEAD_LETTER_SUFFIX, type Node, nodeFor } from './addresses.ts'
import { HeldDelivery, Holding } from './holding.ts'
import { Intake } from './intake.ts'
import { type Peer, SESSION_DELIVERIES } from './peer.ts'
import { rabbitMqQueue } from './queue-facts.ts'

const UNSETTLED = 0
const NO_ROUTE = new Failure(
  'unroutable',
  'No dead-letter route is known to take this message to a queue, so rejecting it could delete it.',
  "Set the connection's dead-letter address if the broker has one, or move the message.",
)

async function risksOf(peer: Peer, node: Node): Promise<Risk[]> {
  if (peer.product !== 'rabbitmq') {
    return [{ explanation: 'A return may count toward a delivery limit, which AMQP 1.0 gives no way to read.' }]
  }
  const queue = await rabbitMqQueue(peer, node)
  const risks: Risk[] = []
  if (queue.auto_delete) risks.push({ explanation: 'The queue is deleted when its last consumer leaves.' })
  if (queue.type !== 'classic') {
    risks.push({ explanation: 'A quorum queue drops or dead-letters a message at its delivery limit, 20 by default.' })
  }
  const { 'x-max-length': length, 'x-max-length-bytes': bytes, 'x-overflow': overflow } = queue.arguments ?? {}
  if ((length ?? bytes) !== undefined && !String(overflow).startsWith('reject-publish')) {
    risks.push({
      explanation:
        'The queue has a maximum length. If it fills while messages are held, they are dropped on their return.',
    })
  }
  return risks
}

async function deadLetterRoute(peer: Peer, node: Node): Promise<string | undefined> {
  if (peer.product === 'servicebus') {
    return node.name.endsWith(DEAD_LETTER_SUFFIX) ? undefined : node.name + DEAD_LETTER_SUFFIX
  }
  const declared = peer.config.deadLetterAddress && nodeFor(peer.product, peer.config.deadLetterAddress).name
  if (declared === node.name) return undefined
  if (peer.product !== 'rabbitmq') return declared
  // Bindings cannot be read here, so only the default exchange proves where a dead letter goes.
  const { 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': key } =
    (await rabbitMqQueue(peer, node)).arguments ?? {}
  if (exchange !== '' || !key) return exchange ? declared : undefined
  const target = nodeFor('rabbitmq', `/queues/${encodeURIComponent(key)}`)
  return (await unless(['not-found'], rabbitMqQueue(peer, target))) && target.name
}

/** Takes through one link, and returns how many that gave. */
async function* takeOnce(
  peer: Peer,
  node: Node,
  max: number,
  waitSeconds: number,
  signal: AbortSignal,
): AsyncGenerator<Delivery[], number> {
  const confirmsSettling = Number(peer.product === 'servicebus') as 0 | 1
  const link = { source: node.terminus, snd_settle_mode: UNSETTLED, rcv_settle_mode: confirmsSettling } as const
  const holding = new Holding(await Intake.open(peer, link), peer.product)
  try {
    let taken = 0
    while (taken < max && !signal.aborted) {
      const count = Math.min(max - taken, peer.config.credit)
      const arrivals = await holding.intake.round(count, taken === 0 ? waitSeconds * 1000 : 0, signal)
      taken += arrivals.length
      if (arrivals.length > 0) yield arrivals.map((arrival) => holding.hold(arrival))
      if (arrivals.length < count) break
    }
    return taken
  } finally {
    await holding.done()
  }
}

/** A session tracks only so many deliveries, so a longer take goes on in another. */
async function* take(peer: Peer, node: Node, options: TakeOptions, { signal }: ReadCtx): AsyncIterable<Delivery[]> {
  for (let { max, waitSeconds } = options; max > 0; max -= SESSION_DELIVERIES, waitSeconds = 0) {
    const taken = yield* takeOnce(peer, node, Math.min(max, SESSION_DELIVERIES), waitSeconds, signal)
    if (taken < SESSION_DELIVERIES) return
  }
}

export function createReceive(peer: Peer, node: Node): Receive {
  // ActiveMQ discards a rejected message that is not durable.
  const survivesRejection = ({ message }: Delivery): boolean =>
    peer.product !== 'activemq' || headerText(message.properties, PROPERTY.persistent) === 'true'
  return {
    cost: 'Messages are hidden from real consumers while they are held, and some brokers count a release as a delivery.',
    releaseScope: 'message',
    risks: () => risksOf(peer, node),
    deadLetterRoute: () => deadLetterRoute(peer, node),
    take: (options, ctx) => take(peer, node, options, ctx),
    async settle(deliveries, outcome) {
      const route = outcome === 'dead-letter' && (await deadLetterRoute(peer, node))
      const accept = (delivery: Delivery): HeldDelivery => {
        if (!(delivery instanceof HeldDelivery)) throw voidLease('This message was not received over AMQP 1.0.')
        if (outcome === 'dead-letter' && !(route && survivesRejection(delivery))) throw NO_ROUTE
        return delivery
      }
      return settleByHolding(deliveries, accept, (holding, members) => holding.settle(members, outcome))
    },
  }
}
