import { Failure } from '../../../shared/model/errors.ts'
import { unless, voidLease } from '../common/failures.ts'
import { settleByHolding } from '../common/settling.ts'
import type { Delivery, ItemResult, Outcome, Receive } from '../contract.ts'
import type { Broker } from './broker.ts'
import { AmqpDelivery } from './holding.ts'
import type { QueueInfo } from './management.ts'
import { queueName } from './names.ts'
import { risksOf } from './queue-settings.ts'
import { take } from './take.ts'
import { Topology } from './topology.ts'

const NO_ROUTE = new Failure(
  'unroutable',
  'No dead-letter route is known to take this message to a queue, so rejecting it could delete it.',
  'Bind a queue to the dead-letter exchange and give the connection a management URL, or move the message.',
)

function readRouting(
  { management }: Broker,
  queue: string,
  signal: AbortSignal,
): Promise<[QueueInfo, Topology] | undefined> {
  return unless(['forbidden'], Promise.all([management.queue(queue, signal), Topology.load(management, signal)]))
}

async function settle(
  broker: Broker,
  queue: string,
  deliveries: readonly Delivery[],
  outcome: Outcome,
  signal: AbortSignal,
): Promise<ItemResult[]> {
  const [info, topology] = (outcome === 'dead-letter' && (await readRouting(broker, queue, signal))) || []
  const hasRoute = ({ message }: Delivery): boolean =>
    Boolean(
      info && topology?.deadLetterQueuesFor(info, { ...message, routingKey: String(message.native.routingKey) }).length,
    )

  const accept = (delivery: Delivery): AmqpDelivery => {
    if (!(delivery instanceof AmqpDelivery)) throw voidLease('This message was not received from RabbitMQ.')
    if (outcome === 'dead-letter' && !hasRoute(delivery)) throw NO_ROUTE
    return delivery
  }
  return settleByHolding(deliveries, accept, (holding, members) => holding.settle(members, outcome))
}

export function createReceive(broker: Broker, queue: string, type: string | undefined): Receive {
  const consequence =
    type === 'classic' ? 'They keep their place.' : 'On a quorum queue that counts as a delivery, and can reorder them.'
  return {
    cost: `RabbitMQ has no true peek: messages are taken and put back, marked as redelivered. ${consequence}`,
    releaseScope: 'message',
    risks: async ({ signal }) =>
      risksOf(await unless(['forbidden'], broker.management.queue(queue, signal)), broker.link.version),
    async deadLetterRoute({ signal }) {
      const [info, topology] = (await readRouting(broker, queue, signal)) ?? []
      return info && topology?.deadLetterQueues(info).map(queueName)[0]
    },
    take: (options, ctx) => take(broker, queue, options, ctx),
    settle: (deliveries, outcome, { signal }) => settle(broker, queue, deliveries, outcome, signal),
  }
}
