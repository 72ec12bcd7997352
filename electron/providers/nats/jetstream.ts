import { AckPolicy, type ConsumerInfo, RetentionPolicy, type StreamInfo } from '@nats-io/jetstream'
import { millis } from '@nats-io/transport-node'
import pMap from 'p-map'
import type { Destination, DestinationDetails, Stats } from '../../../shared/model/destination.ts'
import { settingRows, table } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import { durationText } from '../common/time.ts'
import type { Endpoint } from '../contract.ts'
import { backlogBrowse, filtersOf, streamBrowse } from './browse.ts'
import { diagnoseConsumers } from './diagnose.ts'
import type { Link } from './link.ts'
import { consumerName, streamName } from './names.ts'
import { streamPublish } from './publish.ts'
import { createReceive } from './receive.ts'

const duration = (nanoseconds?: number): string | undefined =>
  nanoseconds ? durationText(millis(nanoseconds) / 1000) : undefined
const limit = (value?: number): number | undefined => (value && value > 0 ? value : undefined)

function consumersOf(link: Link, stream: string): Promise<ConsumerInfo[]> {
  return link.ask(() => Array.fromAsync(link.jetStream.consumers.list(stream)))
}

function streamStats({ state }: StreamInfo): Stats {
  const oldestAgeSeconds =
    state.messages > 0 ? Math.max(0, (Date.now() - Date.parse(state.first_ts)) / 1000) : undefined
  return { depth: state.messages, consumers: state.consumer_count, oldestAgeSeconds }
}

function consumerStats(info: ConsumerInfo): Stats {
  return { depth: info.num_pending, inFlight: info.num_ack_pending }
}

export async function listJetStream(link: Link): Promise<Destination[]> {
  const listing = link.ask(() => Array.fromAsync(link.jetStream.streams.list()))
  const withConsumers = async (info: StreamInfo): Promise<Destination[]> => {
    const { name, retention } = info.config
    const consumers =
      info.state.consumer_count > 0 ? await unless(['forbidden', 'not-found'], consumersOf(link, name)) : []
    return [
      { name: streamName(name), kind: 'stream', badges: [retention], ...streamStats(info) },
      ...(consumers ?? []).map(
        (consumer): Destination => ({
          name: consumerName(name, consumer.name),
          kind: 'subscription',
          badges: [consumer.config.deliver_subject ? 'push' : 'pull'],
          ...consumerStats(consumer),
        }),
      ),
    ]
  }
  // A server without JetStream has nothing to list.
  return (await pMap((await unless(['not-found'], listing)) ?? [], withConsumers, { concurrency: 16 })).flat()
}

function consumerDetails(consumers: readonly ConsumerInfo[]): Omit<DestinationDetails, 'settings'> {
  const columns = ['Consumer', 'Pending', 'Awaiting ack', 'Redelivered', 'Waiting pulls', 'Acknowledged up to']
  const rows = consumers.map(({ name, num_pending, num_ack_pending, num_redelivered, num_waiting, ack_floor }) => {
    return [name, num_pending, num_ack_pending, num_redelivered, num_waiting, ack_floor.stream_seq]
  })
  return {
    tables: [table('Consumers', columns, rows)],
    routes: consumers.map((info) => ({
      from: streamName(info.stream_name),
      to: consumerName(info.stream_name, info.name),
      kind: 'subscription',
      label: filtersOf(info).join(', '),
    })),
  }
}

export async function openStream(link: Link, stream: string): Promise<Endpoint> {
  const readInfo = (): Promise<StreamInfo> => link.ask(() => link.jetStream.streams.info(stream))
  const { subjects = [], retention } = (await readInfo()).config
  const unconfirmed =
    retention === RetentionPolicy.Interest
      ? 'An interest stream confirms a message that no consumer wants, and drops it.'
      : undefined
  return {
    name: streamName(stream),
    kind: 'stream',
    browse: streamBrowse(link, stream),
    // A mirror has no subjects of its own.
    publish: subjects.length > 0 ? { ...streamPublish(link, stream, subjects), unconfirmed } : undefined,
    stats: async () => streamStats(await readInfo()),
    async purge() {
      await link.ask(() => link.jetStream.streams.purge(stream))
    },
    async describe() {
      const { config, state } = await readInfo()
      const settings = settingRows({
        subjects: config.subjects?.join(', '),
        retention: config.retention,
        storage: config.storage,
        num_replicas: config.num_replicas,
        max_age: duration(config.max_age),
        max_msgs: limit(config.max_msgs),
        max_bytes: limit(config.max_bytes),
        duplicate_window: duration(config.duplicate_window),
        first_seq: state.first_seq,
        last_seq: state.last_seq,
      })
      return { settings, ...consumerDetails((await unless(['forbidden'], consumersOf(link, stream))) ?? []) }
    },
    diagnose: async (evidence) => diagnoseConsumers(await consumersOf(link, stream), evidence),
  }
}

export async function openConsumer(link: Link, stream: string, consumer: string): Promise<Endpoint> {
  const readInfo = (): Promise<ConsumerInfo> => link.ask(() => link.jetStream.consumers.info(stream, consumer))
  const info = await readInfo()
  // Under any other policy, receiving or acknowledging one message would settle others too.
  const canReceive = !info.config.deliver_subject && info.config.ack_policy === AckPolicy.Explicit
  return {
    name: consumerName(stream, consumer),
    kind: 'subscription',
    fedBy: streamName(stream),
    browse: backlogBrowse(link, readInfo),
    receive: canReceive ? createReceive(link, info, readInfo) : undefined,
    stats: async () => consumerStats(await readInfo()),
    async describe() {
      const current = await readInfo()
      const { config } = current
      const settings = settingRows({
        filter: filtersOf(current).join(', '),
        deliver_subject: config.deliver_subject,
        deliver_group: config.deliver_group,
        ack_policy: config.ack_policy,
        ack_wait: duration(config.ack_wait),
        max_deliver: limit(config.max_deliver),
        max_ack_pending: limit(config.max_ack_pending),
      })
      return { settings, ...consumerDetails([current]) }
    },
    diagnose: async (evidence) => diagnoseConsumers([await readInfo()], evidence),
  }
}
