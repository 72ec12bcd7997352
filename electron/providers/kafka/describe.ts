import { ConfigResourceTypes, describeConfigsV1 } from '@platformatic/kafka'
import type { Destination, DestinationDetails } from '../../../shared/model/destination.ts'
import { settingRows, table } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import { type Cluster, EARLIEST, LATEST, type Topic } from './cluster.ts'
import { groupsOf, lagOf } from './groups.ts'

const SHOWN_CONFIGS = [
  'cleanup.policy',
  'retention.ms',
  'retention.bytes',
  'max.message.bytes',
  'min.insync.replicas',
  'compression.type',
  'message.timestamp.type',
]

const total = (offsets: readonly number[] = []): number => offsets.reduce((sum, offset) => sum + offset, 0)

/** Offsets in use. Compaction and transaction markers make that more than the number of records. */
export async function depthsOf(cluster: Cluster, topics: readonly Topic[]): Promise<number[]> {
  const [firsts, ends] = await Promise.all([EARLIEST, LATEST].map((time) => cluster.offsets(topics, time, false)))
  return topics.map(({ name }) => total(ends?.get(name)) - total(firsts?.get(name)))
}

const isLed = ({ partitions }: Topic): boolean =>
  partitions.length > 0 && partitions.every(({ leaderId }) => leaderId >= 0)

export async function listTopics(cluster: Cluster): Promise<Destination[]> {
  const topics = (await cluster.topics(null)).toSorted((a, b) => a.name.localeCompare(b.name))
  const led = topics.filter(isLed)
  const counts = await unless(['forbidden', 'not-found', 'unreachable'], depthsOf(cluster, led))
  const depths = new Map(led.map(({ name }, index) => [name, counts?.[index]]))
  return topics.map(({ name, partitions, isInternal }) => ({
    name,
    kind: 'stream',
    depth: depths.get(name),
    badges: [
      ...(partitions.length > 1 ? [`${partitions.length} partitions`] : []),
      ...(isInternal ? ['internal'] : []),
      ...(depths.has(name) ? [] : ['no leader']),
    ],
  }))
}

async function configsOf(
  cluster: Cluster,
  { name, partitions }: Topic,
): Promise<Record<string, string | null | undefined>> {
  const link = await cluster.broker(partitions[0]?.leaderId ?? -1)
  const resource = { resourceType: ConfigResourceTypes.TOPIC, resourceName: name, configurationKeys: SHOWN_CONFIGS }
  const { results } = await link.call([describeConfigsV1.api], [resource], false)
  return Object.fromEntries((results[0]?.configs ?? []).map((config) => [config.name, config.value]))
}

export async function describeTopic(cluster: Cluster, name: string): Promise<DestinationDetails> {
  const topic = await cluster.topic(name)
  const [firsts, ends, configs, groups = []] = await Promise.all([
    cluster.offsetsOf(topic, EARLIEST),
    cluster.offsetsOf(topic, LATEST, false),
    unless(['forbidden', 'unsupported', 'broker'], configsOf(cluster, topic)),
    unless(['forbidden', 'unsupported'], groupsOf(cluster, topic)),
  ])
  return {
    settings: settingRows({ partitions: topic.partitions.length, ...configs }),
    tables: [
      table(
        'Partitions',
        ['Partition', 'Leader', 'Replicas in sync', 'First offset', 'End offset'],
        topic.partitions.map(({ partitionIndex: index, leaderId, isrNodes, replicaNodes }) => {
          return [index, leaderId, `${isrNodes.length} of ${replicaNodes.length}`, firsts[index], ends[index]]
        }),
      ),
      table(
        'Consumer groups',
        ['Group', 'State', 'Members', 'Lag'],
        groups.map((group) => [group.id, group.state, group.members?.join(', '), lagOf(group, ends)]),
      ),
      table(
        'Lag by partition',
        ['Group', 'Partition', 'Committed offset', 'Lag'],
        groups.flatMap((group) =>
          group.committed.map((at) => [group.id, at.partition, at.offset, lagOf({ ...group, committed: [at] }, ends)]),
        ),
      ),
    ],
    routes: groups.map((group) => ({
      from: name,
      to: `group ${group.id}`,
      kind: 'consumer',
      label: `lag ${lagOf(group, ends)}`,
    })),
  }
}
