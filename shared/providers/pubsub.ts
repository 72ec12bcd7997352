import { z } from 'zod'
import { httpUrlField, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

export const pubSubSchema = z.object({
  projectId: z.string().min(1).meta({ label: 'Project ID' }),
  subscription: textField({ label: 'Default subscription' }),
  credentialsFile: textField({
    label: 'Key file',
    help: "A service account's JSON key. Blank uses the application default credentials, as gcloud sets them up.",
    input: 'file',
  }),
  accessToken: textField({ label: 'Access token', help: 'Wins over the key file.', secret: true }),
  batchSize: integerField(1, 1000, { label: 'Batch size', placeholder: '100', help: 'The most messages in one pull.' }),
  endpoint: httpUrlField({
    label: 'Custom endpoint',
    placeholder: 'http://127.0.0.1:8085',
    help: "For a regional endpoint or an emulator; over http, no Google credentials are looked for. Blank follows PUBSUB_EMULATOR_HOST, or else uses Google's.",
    advanced: true,
  }),
  ...tlsFields,
})

export const pubSubManifest: ProviderManifest = {
  id: 'pubsub',
  label: 'Google Pub/Sub',
  schema: pubSubSchema,
  schemes: [],
  destinationHelp: "A subscription's name, topic:NAME, or a full projects/… path.",
  defaultDestination: ({ subscription }) => (subscription ? String(subscription) : undefined),
  sendFields: [],
  sendParts: ['headers', 'groupId'],
  manual: {
    peek: 'Pulls and releases at once, which counts as a delivery attempt toward a dead-letter policy. A topic is tailed through a temporary subscription, which is billed and is deleted afterwards.',
    acknowledge: 'Acknowledges with the ack ID of that pull.',
    permissions: {
      list: 'pubsub.topics.list, pubsub.subscriptions.list',
      peek: 'pubsub.subscriptions.consume; pubsub.subscriptions.get to read the dead-letter policy',
      acknowledge: 'pubsub.subscriptions.consume',
      send: 'pubsub.topics.publish',
      tap: 'pubsub.topics.attachSubscription; pubsub.subscriptions.create, consume and delete',
    },
  },
}
