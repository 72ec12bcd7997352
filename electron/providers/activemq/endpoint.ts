import type { DestinationDetails, Route } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { settingRows, table } from '../common/details.ts'
import { Feed } from '../common/feed.ts'
import { beanStats, type JmsDestination, type Jolokia } from '../common/jolokia.ts'
import type { Endpoint, Tap } from '../contract.ts'
import type { Broker } from './broker.ts'
import { queueBrowse } from './browse.ts'
import { diagnose } from './diagnose.ts'
import { toMessage } from './message.ts'
import { shownName, stompName } from './names.ts'
import { createPublish } from './publish.ts'
import { createReceive } from './receive.ts'

function topicTap(broker: Broker, topic: JmsDestination): Tap {
  return {
    async *listen({ signal }) {
      const link = await broker.link(signal)
      const feed = new Feed()
      link.life.onEnd((failure) => feed.fail(failure))
      try {
        await link.subscribe({ destination: stompName(topic), ack: 'auto' }, (frame) => feed.push(toMessage(frame)))
        yield* feed.read(signal)
      } finally {
        await link.close()
      }
    },
  }
}

async function describe(
  jolokia: Jolokia | undefined,
  destination: JmsDestination,
  signal: AbortSignal,
): Promise<DestinationDetails> {
  const bean = await jolokia?.destination(destination, signal)
  const consumers = (await jolokia?.consumers(destination, signal)) ?? []
  const rows = consumers.map(({ ClientId, PrefetchSize, DispatchedQueueSize, Selector }) => [
    ClientId,
    PrefetchSize,
    DispatchedQueueSize,
    Selector,
  ])
  return {
    settings: settingRows({
      Type: destination.kind,
      'STOMP destination': stompName(destination),
      Enqueued: bean?.EnqueueCount,
      Dequeued: bean?.DequeueCount,
      Expired: bean?.ExpiredCount,
      'Memory used': bean && `${bean.MemoryPercentUsage}%`,
      Counts: jolokia ? undefined : 'Set a Jolokia URL to see them.',
    }),
    tables: jolokia ? [table('Consumers', ['Client', 'Prefetch', 'Unacknowledged', 'Selector'], rows)] : [],
    routes: consumers.map(
      ({ ClientId }): Route => ({ from: shownName(destination), to: `consumer ${ClientId}`, kind: 'consumer' }),
    ),
  }
}

async function purge(jolokia: Jolokia, queue: JmsDestination, signal: AbortSignal): Promise<void> {
  const bean = await jolokia.destination(queue, signal)
  if (!bean) throw new Failure('not-found', `The broker has no queue "${queue.name}".`, 'Check its name.')
  await jolokia.purge(bean, signal)
}

export function createEndpoint(broker: Broker, destination: JmsDestination): Endpoint {
  const { jolokia } = broker.config
  const common: Endpoint = {
    name: shownName(destination),
    kind: destination.kind,
    publish: createPublish(broker, stompName(destination)),
    async stats(_options, { signal }) {
      const bean = await jolokia?.destination(destination, signal)
      return bean ? beanStats(bean) : {}
    },
    describe: ({ signal }) => describe(jolokia, destination, signal),
    diagnose: (evidence, { signal }) => diagnose(jolokia, destination, evidence, signal),
  }
  if (destination.kind === 'topic') return { ...common, tap: topicTap(broker, destination) }
  return {
    ...common,
    browse: queueBrowse(broker, destination),
    receive: createReceive(broker, destination),
    ...(jolokia && { purge: ({ signal }) => purge(jolokia, destination, signal) }),
  }
}
