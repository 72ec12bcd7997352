import {
  DescribeStreamSummaryCommand,
  KinesisClient,
  ListShardsCommand,
  type Shard,
  type StreamDescriptionSummary,
} from '@aws-sdk/client-kinesis'
import { parseArn } from '../common/aws/arn.ts'
import type { AwsService, ClientConfig } from '../common/aws/service.ts'

export type Kinesis = AwsService<KinesisClient>

export interface Stream {
  readonly kinesis: Kinesis
  readonly arn: string
  /** How a request names it. */
  readonly ref: { readonly StreamName: string } | { readonly StreamARN: string }
}

/** The SDK would repeat a put whose answer was lost, and a throttled read at once. */
export const createKinesisClient = (config: ClientConfig): KinesisClient =>
  new KinesisClient({ ...config, maxAttempts: 1 })

export function refTo(name: string): Stream['ref'] {
  return parseArn(name) ? { StreamARN: name } : { StreamName: name }
}

export async function summaryOf(
  { kinesis, ref }: Omit<Stream, 'arn'>,
  abortSignal: AbortSignal,
): Promise<Partial<StreamDescriptionSummary>> {
  const answer = await kinesis.call('kinesis:DescribeStreamSummary', (client) =>
    client.send(new DescribeStreamSummaryCommand(ref), { abortSignal }),
  )
  return answer.StreamDescriptionSummary ?? {}
}

/** Closed shards included, for as long as they hold records. */
export async function shardsOf({ kinesis, ref }: Stream, abortSignal: AbortSignal): Promise<Shard[]> {
  const shards: Shard[] = []
  let NextToken: string | undefined
  do {
    const command = new ListShardsCommand(NextToken ? { NextToken } : ref)
    const page = await kinesis.call('kinesis:ListShards', (client) => client.send(command, { abortSignal }))
    shards.push(...(page.Shards ?? []))
    NextToken = page.NextToken
  } while (NextToken)
  return shards
}

export function parentsOf({ ParentShardId, AdjacentParentShardId }: Shard): string[] {
  return [ParentShardId, AdjacentParentShardId].filter((id) => id !== undefined)
}

export function isClosed(shard: Shard): boolean {
  return shard.SequenceNumberRange?.EndingSequenceNumber !== undefined
}
