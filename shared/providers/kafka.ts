import { z } from 'zod'
import { urlOrConnectionString } from './azure.ts'
import { flagField, httpUrlField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['kafka', 'kafkas']

export const SASL_MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const

export const kafkaSchema = z.object({
  ...urlOrConnectionString(schemes, 'kafka://localhost:9092', 'Event Hubs'),
  mechanism: z
    .enum(SASL_MECHANISMS)
    .optional()
    .meta({ label: 'SASL mechanism', help: 'Used when there is a user. Blank uses ?mechanism= in the URL, or PLAIN.' }),
  topic: textField({ label: 'Default topic' }),
  registryUrl: httpUrlField({
    label: 'Schema Registry URL',
    placeholder: 'http://localhost:8081',
    help: 'Decodes Avro, Protobuf and JSON Schema records. May hold its own login. Blank uses ?registry= in the URL.',
  }),
  moreBrokers: textField({
    label: 'More bootstrap brokers',
    placeholder: 'kafka-2:9092,kafka-3:9092',
    help: 'Tried in turn when the one in the URL cannot be reached.',
    endpoint: true,
    advanced: true,
  }),
  readUncommitted: flagField({
    label: 'Read uncommitted',
    help: 'Also shows the records of open and aborted transactions.',
    advanced: true,
  }),
  ...tlsFields,
})

export const kafkaManifest: ProviderManifest = {
  id: 'kafka',
  label: 'Kafka',
  schema: kafkaSchema,
  schemes,
  destinationHelp: "A topic's name, or an event hub's.",
  defaultDestination: ({ topic }) => (topic ? String(topic) : undefined),
  sendFields: [
    {
      name: 'partition',
      label: 'Partition',
      type: 'int32',
      help: "Blank hashes the key as Kafka's Java producer does.",
    },
    { name: 'timestamp', label: 'Timestamp', type: 'timestamp', help: 'Milliseconds since 1970. Blank is now.' },
  ],
  sendParts: ['headers', 'key'],
  asyncApiProtocols: { kafka: 'kafka', 'kafka-secure': 'kafkas' },
  manual: {
    peek: "Fetches from each partition's leader. It joins no consumer group, commits no offset and creates no topic.",
    acknowledge: 'Nothing is acknowledged: records stay until retention or compaction removes them.',
    permissions: {
      list: 'Describe on the topics',
      peek: 'Read on the topic',
      send: 'Write on the topic',
      describe: 'DescribeConfigs on the topic, optional',
      diagnose: 'Describe on the consumer groups',
    },
  },
}
