import type { Destination, Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { unless } from '../common/failures.ts'
import { beanStats, isAdvisory, JOLOKIA_UNUSABLE, type Jolokia } from '../common/jolokia.ts'
import { type Node, TOPIC_PREFIX } from './addresses.ts'
import { withChannel } from './channel.ts'
import { openManagement } from './management.ts'
import type { Peer } from './peer.ts'

// AMQP 1.0 has no standard way to ask about a queue, so each broker that can be asked is asked in its own way.

interface RabbitMqQueue {
  readonly type: string
  readonly durable: boolean
  readonly auto_delete: boolean
  readonly message_count: number
  readonly consumer_count: number
  readonly arguments?: Readonly<Record<string, string | number | undefined>>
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

export async function activeMqDestinations(jolokia: Jolokia, signal: AbortSignal): Promise<Destination[]> {
  return (await jolokia.destinations(signal))
    .filter((bean) => !isAdvisory(bean))
    .map((bean) => ({
      name: bean.kind === 'topic' ? TOPIC_PREFIX + bean.name : bean.name,
      kind: bean.kind,
      ...beanStats(bean),
    }))
}

/** Absent where the broker cannot be asked. */
export async function statsOf(peer: Peer, node: Node, signal: AbortSignal): Promise<Stats | undefined> {
  const { jolokia } = peer.config
  if (peer.product === 'rabbitmq' && node.kind === 'queue') {
    const { message_count: depth, consumer_count: consumers } = await rabbitMqQueue(peer, node)
    return { depth, consumers }
  }
  if (peer.product !== 'activemq' || !jolokia) return undefined
  const kind = node.kind === 'topic' ? 'topic' : 'queue'
  const name = kind === 'topic' ? node.name.slice(TOPIC_PREFIX.length) : node.name
  const bean = await jolokia.destination({ kind, name }, signal)
  return bean && beanStats(bean)
}

/** For work that can go on without them. */
export function statsIfKnown(peer: Peer, node: Node, signal: AbortSignal): Promise<Stats | undefined> {
  return unless(JOLOKIA_UNUSABLE, statsOf(peer, node, signal))
}
