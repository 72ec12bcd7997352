import pMap from 'p-map'
import type { Destination } from '../../../shared/model/destination.ts'
import { unless } from '../common/failures.ts'
import type { Broker } from './broker.ts'
import type { QueueInfo } from './management.ts'
import { exchangeName, queueName } from './names.ts'
import { freshStats, reportedStats } from './stats.ts'
import { Topology } from './topology.ts'

/** Up to this many queues, a list asks each for its count, since the management API's trail by seconds. */
const FRESH_COUNTS_UP_TO = 200

export async function listDestinations(broker: Broker, signal: AbortSignal): Promise<Destination[]> {
  const [infos, topology] = await Promise.all([
    broker.management.queues(signal),
    Topology.load(broker.management, signal),
  ])
  const deadLetterQueues = new Set(infos.flatMap((info) => topology.deadLetterQueues(info)))
  const toDestination = async (info: QueueInfo): Promise<Destination> => ({
    name: queueName(info.name),
    kind: info.type === 'stream' ? 'stream' : 'queue',
    ...reportedStats(info),
    ...(infos.length <= FRESH_COUNTS_UP_TO &&
      (await unless(['forbidden', 'not-found'], freshStats(broker, info.name, info)))),
    badges: [info.type !== 'classic' && info.type, info.exclusive && 'exclusive'].filter(
      (badge) => typeof badge === 'string',
    ),
    deadLetterTo: topology.deadLetterQueues(info).map(queueName)[0],
    holdsDeadLetters: deadLetterQueues.has(info.name),
  })
  // Every virtual host has the amq.* exchanges, so they are listed only where they are in use.
  const exchanges = [...topology.exchanges.values()]
    .filter(({ name }) => name !== '' && (!name.startsWith('amq.') || topology.bindingsFrom(name).length > 0))
    .map(({ name, type }): Destination => ({ name: exchangeName(name), kind: 'exchange', badges: [type] }))
  return [...(await pMap(infos, toDestination, { concurrency: 16 })), ...exchanges]
}
