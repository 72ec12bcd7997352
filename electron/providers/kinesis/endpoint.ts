import type { DestinationDetails } from '../../../shared/model/destination.ts'
import { settingRows, table } from '../common/details.ts'
import type { Endpoint } from '../contract.ts'
import { streamBrowse } from './browse.ts'
import { diagnoseStream } from './diagnose.ts'
import { streamPublish } from './publish.ts'
import { isClosed, parentsOf, type Stream, shardsOf, summaryOf } from './stream.ts'

async function describe(stream: Stream, signal: AbortSignal): Promise<DestinationDetails> {
  const [summary, shards] = await Promise.all([summaryOf(stream, signal), shardsOf(stream, signal)])
  const rows = shards.map((shard) => [shard.ShardId, isClosed(shard) ? 'closed' : 'open', parentsOf(shard).join(', ')])
  return {
    settings: settingRows({
      StreamARN: stream.arn,
      StreamStatus: summary.StreamStatus,
      StreamMode: summary.StreamModeDetails?.StreamMode,
      RetentionPeriodHours: summary.RetentionPeriodHours,
      EncryptionType: summary.EncryptionType,
      OpenShardCount: summary.OpenShardCount,
      ConsumerCount: summary.ConsumerCount,
    }),
    tables: [table('Shards', ['Shard', 'State', 'Parents'], rows)],
    routes: [],
  }
}

export function streamEndpoint(name: string, stream: Stream): Endpoint {
  return {
    name,
    kind: 'stream',
    browse: streamBrowse(stream),
    publish: streamPublish(stream),
    describe: ({ signal }) => describe(stream, signal),
    diagnose: (evidence, { signal }) => diagnoseStream(stream, evidence, signal),
  }
}
