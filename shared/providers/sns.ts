import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { awsFields, deduplicationField } from './aws.ts'
import { textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

export const snsSchema = z.object({
  ...awsFields({
    topicArn: textField({
      label: 'Topic ARN',
      placeholder: 'arn:aws:sns:eu-west-1:111122223333:orders',
      help: 'Opened by default. Its region must match.',
    }),
  }),
  webhookSecret: textField({
    label: 'Webhook secret',
    help: 'Admits senders other than SNS, as "Authorization: Bearer …". It never replaces a signature.',
    secret: true,
    advanced: true,
  }),
  ...tlsFields,
})

export type SnsSettings = z.infer<typeof snsSchema>

export const snsManifest: ProviderManifest = {
  id: 'sns',
  label: 'Amazon SNS',
  schema: snsSchema,
  schemes: [],
  ambient: true,
  destinationHelp: "A topic's name or ARN.",
  defaultDestination: ({ topicArn }) => (topicArn ? String(topicArn).split(':').at(-1) : undefined),
  sendFields: [{ name: PROPERTY.subject, label: 'Subject', type: 'string' }, deduplicationField('topic')],
  sendParts: ['headers', 'groupId'],
  asyncApiProtocols: { sns: 'https' },
  manual: {
    peek: 'A topic stores nothing. A tap (a temporary subscribed queue) or a webhook shows what is published from now on.',
    acknowledge: 'Nothing to acknowledge: other subscribers get their own copies.',
    permissions: {
      list: 'sns:ListTopics',
      details: 'sns:GetTopicAttributes, sns:ListSubscriptionsByTopic, sns:GetSubscriptionAttributes',
      tap: 'sns:Subscribe, sns:Unsubscribe; on queuelens-tap-*: sqs:CreateQueue, sqs:GetQueueUrl, sqs:GetQueueAttributes, sqs:SetQueueAttributes, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:DeleteQueue',
      webhook: 'sns:Subscribe, sns:Unsubscribe',
      send: 'sns:Publish',
      diagnose: 'as for details, and sqs:GetQueueAttributes on subscribed queues',
    },
  },
}
