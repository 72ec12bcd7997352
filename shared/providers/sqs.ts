import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { awsFields, deduplicationField } from './aws.ts'
import { textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

export const sqsSchema = z.object({
  ...awsFields({
    queueUrl: textField({
      label: 'Queue URL',
      placeholder: 'https://sqs.eu-west-1.amazonaws.com/111122223333/orders',
      help: 'Opened by default. Enough for an identity that may not list queues.',
    }),
  }),
  ...tlsFields,
})

export type SqsSettings = z.infer<typeof sqsSchema>

export const sqsManifest: ProviderManifest = {
  id: 'sqs',
  label: 'Amazon SQS',
  schema: sqsSchema,
  schemes: [],
  ambient: true,
  destinationHelp: "A queue's name, URL or ARN.",
  defaultDestination: ({ queueUrl }) => (queueUrl ? String(queueUrl).split('/').findLast(Boolean) : undefined),
  sendFields: [
    { name: PROPERTY.delaySeconds, label: 'Delay (seconds)', type: 'int32', help: 'Up to 900. Not on FIFO queues.' },
    deduplicationField('queue'),
    { name: 'traceHeader', label: 'X-Ray trace header', type: 'string' },
  ],
  sendParts: ['headers', 'groupId'],
  asyncApiProtocols: { sqs: 'https' },
  manual: {
    peek: 'Receives and releases at once. Each look counts as a receive toward the redrive policy.',
    acknowledge: 'Deletes the message with the receipt handle of that receive.',
    permissions: {
      list: 'sqs:ListQueues, sqs:GetQueueAttributes',
      peek: 'sqs:GetQueueUrl, sqs:GetQueueAttributes, sqs:ReceiveMessage, sqs:ChangeMessageVisibility',
      acknowledge: 'sqs:DeleteMessage',
      send: 'sqs:SendMessage',
      purge: 'sqs:PurgeQueue',
      redrive: 'sqs:ListDeadLetterSourceQueues; sqs:StartMessageMoveTask to hand it to SQS',
      diagnose: 'cloudwatch:GetMetricStatistics and sns:ListSubscriptions, both optional',
    },
  },
}
