import type { Stats } from '../../../shared/model/destination.ts'
import type { Broker } from './broker.ts'
import type { QueueInfo } from './management.ts'
import { limitSetting } from './queue-settings.ts'

export function reportedStats(info: QueueInfo | undefined): Stats {
  return { depth: info?.messages_ready, inFlight: info?.messages_unacknowledged, consumers: info?.consumers }
}

/** Asking a queue for its count renews the lease of one that expires, and is refused by an exclusive one. */
function mayAskDirectly(info: QueueInfo): boolean {
  return !info.exclusive && limitSetting(info, 'expires') === undefined
}

export async function freshStats(broker: Broker, queue: string, info: QueueInfo | undefined): Promise<Stats> {
  const reported = reportedStats(info)
  if (info && (!mayAskDirectly(info) || info.type === 'stream')) return reported
  const { messageCount, consumerCount } = await broker.link.ask((channel) => channel.checkQueue(queue))
  return { ...reported, depth: messageCount, consumers: consumerCount }
}
