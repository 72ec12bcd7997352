import type { DestinationDetails } from '../../../shared/model/destination.ts'
import { NO_MESSAGES_SEEN, runChecks, type Verdict } from '../common/checks.ts'
import { settingRows, table } from '../common/details.ts'
import type { Endpoint, Evidence } from '../contract.ts'
import { streamBrowse } from './browse.ts'
import { streamPublish } from './publish.ts'
import { isClosed, parentsOf, type Stream, shardsOf, summaryOf } from './stream.ts'

const ENOUGH_TO_JUDGE = 50
const HOT_SHARE = 0.8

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

async function hotKey(stream: Stream, { messages }: Evidence, signal: AbortSignal): Promise<Verdict> {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  if (messages.length < ENOUGH_TO_JUDGE) return { skipped: `Fewer than ${ENOUGH_TO_JUDGE} records have been seen.` }
  const openShards = (await shardsOf(stream, signal)).filter((shard) => !isClosed(shard)).length
  const byKey = Map.groupBy(messages, ({ native }) => native.PartitionKey)
  const hot = [...byKey.values()].find(({ length }) => length >= messages.length * HOT_SHARE)
  if (!hot || openShards < 2) return []
  return [
    {
      severity: 'warning',
      title: 'One partition key takes most of the records, so one shard does most of the work',
      evidence: [`${hot.length} of the ${messages.length} seen share a key.`, `${openShards} shards are open.`],
      nextStep: 'A throttled producer retries and can repeat records. Choose a key with more values.',
    },
  ]
}

export function streamEndpoint(name: string, stream: Stream): Endpoint {
  return {
    name,
    kind: 'stream',
    browse: streamBrowse(stream),
    publish: streamPublish(stream),
    describe: ({ signal }) => describe(stream, signal),
    diagnose: (evidence, { signal }) => runChecks({ 'hot-partition-key': () => hotKey(stream, evidence, signal) }),
  }
}
