import { z } from 'zod'
import { awsFields } from './aws.ts'
import { textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

export const kinesisSchema = z.object({
  ...awsFields({
    stream: textField({ label: 'Default stream', help: 'A name or an ARN. Enough for an identity that may not list.' }),
  }),
  ...tlsFields,
})

export const kinesisManifest: ProviderManifest = {
  id: 'kinesis',
  label: 'Amazon Kinesis',
  schema: kinesisSchema,
  schemes: [],
  ambient: true,
  destinationHelp: "A stream's name or ARN.",
  defaultDestination: ({ stream }) => (stream ? String(stream) : undefined),
  sendFields: [
    {
      name: 'explicitHashKey',
      label: 'Explicit hash key',
      type: 'string',
      help: 'Chooses the shard instead of the key.',
    },
  ],
  sendParts: ['key'],
  asyncApiProtocols: { kinesis: 'https' },
  manual: {
    peek: "Reads every shard with GetRecords, parents before their children, and moves no checkpoint. It shares each shard's five reads a second with polling consumers, and uses at most one of them.",
    acknowledge: 'Nothing is acknowledged: records stay until the retention period ends.',
    permissions: {
      list: 'kinesis:ListStreams',
      peek: 'kinesis:DescribeStreamSummary, kinesis:ListShards, kinesis:GetShardIterator, kinesis:GetRecords',
      send: 'kinesis:PutRecords',
    },
  },
}
