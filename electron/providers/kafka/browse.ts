import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import { upTo } from '../common/log-reading.ts'
import type { Browse, BrowseOptions, ReadCtx } from '../contract.ts'
import type { Cluster } from './cluster.ts'
import { fetchRecords } from './fetch.ts'
import { cursorsFrom } from './start.ts'

const NEW_PARTITION_CHECK_MS = 5_000

async function* read(
  cluster: Cluster,
  name: string,
  start: Start,
  { follow, onAnchored }: BrowseOptions,
  ctx: ReadCtx,
): AsyncIterable<Message[]> {
  const { registry } = cluster.config
  const decoder = registry && new (await import('./registry.ts')).RegistryDecoder(registry, ctx)
  const bounded = await cursorsFrom(cluster, await cluster.topic(name), start, ctx.signal)
  onAnchored?.(Object.fromEntries(bounded.map(({ partition, next }) => [partition, String(next - 1)])))
  const cursors = follow ? bounded.map((cursor) => ({ ...cursor, end: Number.POSITIVE_INFINITY })) : bounded
  let checkedAt = Date.now()
  for await (const messages of fetchRecords(cluster, name, cursors, ctx.signal)) {
    yield decoder ? await decoder.decode(messages) : messages
    if (!follow || Date.now() - checkedAt < NEW_PARTITION_CHECK_MS) continue
    checkedAt = Date.now()
    // A tail resumes after this, and reads the new partitions from their beginning.
    if ((await cluster.topic(name)).partitions.length !== cursors.length) {
      throw new Failure('unreachable', `The partitions of "${name}" have changed.`, 'Read it again.')
    }
  }
}

export function topicBrowse(cluster: Cluster, name: string): Browse {
  return {
    positioned: true,
    from: (start, options, ctx) => upTo(options.max, read(cluster, name, start, options, ctx), ctx.signal),
  }
}
