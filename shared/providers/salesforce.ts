import { z } from 'zod'
import { httpUrlField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const instanceUrl = httpUrlField({ label: 'Instance URL', placeholder: 'https://example.my.salesforce.com' })

export const salesforceSchema = z.object({
  instanceUrl: instanceUrl.unwrap().meta({ ...instanceUrl.meta() }),
  orgId: textField({ label: 'Org ID', placeholder: '00D…', help: 'Blank takes it from the access token.' }),
  topic: textField({ label: 'Default topic', placeholder: '/data/AccountChangeEvent' }),
  clientId: textField({ label: 'Consumer key', help: 'Of a connected app that allows the client credentials flow.' }),
  clientSecret: textField({ label: 'Consumer secret', secret: true }),
  accessToken: textField({
    label: 'Access token',
    help: 'Takes the place of the consumer key and secret.',
    secret: true,
  }),
  endpoint: httpUrlField({
    label: 'Pub/Sub API endpoint',
    placeholder: 'https://api.pubsub.salesforce.com:7443',
    advanced: true,
  }),
  ...tlsFields,
})

export const salesforceManifest: ProviderManifest = {
  id: 'salesforce',
  label: 'Salesforce events',
  schema: salesforceSchema,
  schemes: [],
  destinationHelp: 'A topic, such as /data/AccountChangeEvent, /data/ChangeEvents or /event/Order_Placed__e.',
  defaultDestination: ({ topic }) => (topic ? String(topic) : undefined),
  sendFields: [
    {
      name: 'format',
      label: 'Body format',
      type: 'string',
      choices: ['avro', 'json'],
      help: "Blank sends the body as it is, which must be Avro. json encodes it with the topic's schema.",
    },
    { name: 'schemaId', label: 'Schema ID', type: 'string', help: "Blank uses the topic's current schema." },
  ],
  sendParts: ['headers'],
  manual: {
    peek: "Subscribes through the Pub/Sub API with no stored position. Every event that is read counts toward the org's daily delivery allocation, and starting at a time or at the last N reads all of the last 72 hours. The API names no end, so a peek stops after three quiet seconds.",
    acknowledge: 'Nothing is acknowledged: events stay for 72 hours.',
    permissions: {
      peek: 'API Enabled, and Read on the event (View All on the object, for change events)',
      send: 'Create on the platform event',
    },
  },
}
