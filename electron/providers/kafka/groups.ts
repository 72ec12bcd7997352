import { describeGroupsV1, listGroupsV1, listGroupsV4, offsetFetchV3 } from '@platformatic/kafka'
import pMap from 'p-map'
import { unless } from '../common/failures.ts'
import type { Cluster, Topic } from './cluster.ts'

export interface Group {
  readonly id: string
  readonly state: string
  /** Absent where the broker does not describe the group's members, as for the newer consumer protocol. */
  readonly members?: readonly string[]
  readonly committed: readonly { readonly partition: number; readonly offset: number }[]
}

/** A broker lists the groups that it coordinates. */
async function groupsAt(cluster: Cluster, brokerId: number, topic: Topic): Promise<Group[]> {
  const link = await cluster.broker(brokerId)
  const { groups } = await link.call([listGroupsV4.api, listGroupsV1.api], [], [])
  const topics = [{ name: topic.name, partitionIndexes: topic.partitions.map(({ partitionIndex }) => partitionIndex) }]
  const readGroup = async ({ groupId, groupState }: (typeof groups)[number]): Promise<Group[]> => {
    const offsets = await unless(['forbidden', 'broker'], link.call([offsetFetchV3.api], [{ groupId, topics }], false))
    const committed = (offsets?.topics[0]?.partitions ?? [])
      .map(({ partitionIndex, committedOffset }) => ({ partition: partitionIndex, offset: Number(committedOffset) }))
      .filter(({ offset }) => offset >= 0)
    if (committed.length === 0) return []
    const described = (await unless(['broker'], link.call([describeGroupsV1.api], [groupId])))?.groups[0]
    const known = described?.groupState === 'Dead' ? undefined : described
    const members = known?.members.map(({ clientId, clientHost }) => `${clientId} at ${clientHost}`)
    return [{ id: groupId, state: groupState || known?.groupState || 'Unknown', members, committed }]
  }
  return (await pMap(groups, readGroup, { concurrency: 5 })).flat()
}

/** The groups that have committed an offset in this topic. Reading them changes nothing. */
export async function groupsOf(cluster: Cluster, topic: Topic): Promise<Group[]> {
  return (await Promise.all(cluster.brokerIds.map((id) => groupsAt(cluster, id, topic)))).flat()
}

export function lagOf({ committed }: Group, ends: readonly number[]): number {
  return committed.reduce((sum, { partition, offset }) => sum + Math.max(0, (ends[partition] ?? 0) - offset), 0)
}
