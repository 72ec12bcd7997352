import type { Destination, Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { AdminApi } from '../common/http.ts'
import type { Node } from './addresses.ts'
import { withChannel } from './channel.ts'
import { openManagement } from './management.ts'
import type { Peer } from './peer.ts'

// AMQP 1.0 has no standard way to ask about a queue, so each broker that can be asked is asked in its own way.

export interface RabbitMqQueue {
  readonly type: string
  readonly durable: boolean
  readonly auto_delete: boolean
  readonly message_count: number
  readonly consumer_count: number
  readonly arguments?: Readonly<Record<string, string | number | undefined>>
}

interface ActiveMqCounts {
  readonly Name: string
  readonly QueueSize: number
  readonly InFlightCount: number
  readonly ConsumerCount: number
}

export function rabbitMqQueue(peer: Peer, { name, terminus }: Node): Promise<RabbitMqQueue> {
  return withChannel(peer, async (channel) => {
    const ask = await openManagement(channel, '/management', 'paired')
    const { subject: status, body } = await ask({ to: terminus.address, subject: 'GET' })
    if (status === '200') return body as RabbitMqQueue
    if (status === '404') {
      throw new Failure('not-found', `RabbitMQ has no queue "${name}".`, 'Check the name and the virtual host.')
    }
    throw new Failure('broker', `RabbitMQ answered ${status} about "${name}".`, "Check the user's permissions.")
  })
}

export async function activeMqDestinations(jolokia: AdminApi, signal: AbortSignal): Promise<Destination[]> {
  const body = ['Queue', 'Topic'].map((type) => ({
    type: 'read',
    mbean: `org.apache.activemq:type=Broker,brokerName=*,destinationType=${type},destinationName=*`,
    attribute: ['Name', 'QueueSize', 'InFlightCount', 'ConsumerCount'],
  }))
  const [queues, topics] = await jolokia.request<{ value?: Record<string, ActiveMqCounts> }[]>('/', {
    method: 'POST',
    body,
    signal,
  })
  return [
    ...Object.values(queues?.value ?? {}).map(
      ({ Name, QueueSize, InFlightCount, ConsumerCount }): Destination => ({
        name: Name,
        kind: 'queue',
        depth: Math.max(0, QueueSize - InFlightCount),
        inFlight: InFlightCount,
        consumers: ConsumerCount,
      }),
    ),
    ...Object.values(topics?.value ?? {})
      .filter(({ Name }) => !Name.startsWith('ActiveMQ.Advisory.'))
      .map(
        ({ Name, ConsumerCount }): Destination => ({
          name: `topic://${Name}`,
          kind: 'topic',
          consumers: ConsumerCount,
        }),
      ),
  ]
}

/** Absent where the broker cannot be asked. */
export async function statsOf(peer: Peer, node: Node, signal: AbortSignal): Promise<Stats | undefined> {
  const { jolokia } = peer.config
  if (peer.product === 'rabbitmq' && node.kind === 'queue') {
    const { message_count: depth, consumer_count: consumers } = await rabbitMqQueue(peer, node)
    return { depth, consumers }
  }
  if (peer.product !== 'activemq' || !jolokia) return undefined
  const found = (await activeMqDestinations(jolokia, signal)).find(({ name }) => name === node.name)
  return found && { depth: found.depth, inFlight: found.inFlight, consumers: found.consumers }
}
