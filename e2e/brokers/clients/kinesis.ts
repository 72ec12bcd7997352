import { Kinesis } from '@aws-sdk/client-kinesis'
import { NodeHttpHandler } from '@smithy/node-http-handler'

export function kinesisClient({ settings: { region, endpoint, accessKeyId, secretAccessKey } }) {
  const credentials = { accessKeyId, secretAccessKey }
  const sdk = new Kinesis({ region, endpoint, credentials, requestHandler: new NodeHttpHandler() })
  return {
    sdk,
    create: (StreamName: string, ShardCount = 1) => sdk.createStream({ StreamName, ShardCount }).then(() => StreamName),
    async send(StreamName: string, bodies: (Buffer | string)[], keyOf = (_index: number) => 'key') {
      const Records = bodies.map((body, index) => ({ Data: Buffer.from(body), PartitionKey: keyOf(index) }))
      await sdk.putRecords({ StreamName, Records })
    },
    /** Of a stream with one shard. */
    async bodies(StreamName: string) {
      const [{ ShardId }] = (await sdk.listShards({ StreamName })).Shards
      const { ShardIterator } = await sdk.getShardIterator({ StreamName, ShardId, ShardIteratorType: 'TRIM_HORIZON' })
      return (await sdk.getRecords({ ShardIterator })).Records.map(({ Data }) => Buffer.from(Data))
    },
  }
}
