import type { CheckResults } from '../../../shared/model/findings.ts'
import { NO_MESSAGES_SEEN, runChecks, type Verdict } from '../common/checks.ts'
import type { Evidence } from '../contract.ts'
import { isClosed, type Stream, shardsOf } from './stream.ts'

const ENOUGH_TO_JUDGE = 50
const HOT_SHARE = 0.8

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

export function diagnoseStream(stream: Stream, evidence: Evidence, signal: AbortSignal): Promise<CheckResults> {
  return runChecks({ 'hot-partition-key': () => hotKey(stream, evidence, signal) })
}
