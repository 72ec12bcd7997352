import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { brokerUrlFields, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['mqtt', 'mqtts']

export const mqttSchema = z.object({
  ...brokerUrlFields(schemes, 'mqtt://localhost:1883'),
  topic: textField({ label: 'Default topic', placeholder: '#', help: 'May hold the wildcards + and #.' }),
  version: z
    .enum(['5', '3.1.1'])
    .optional()
    .meta({ label: 'MQTT version', help: 'Blank uses 5, or 3.1.1 where the broker refuses that.' }),
  qos: integerField(0, 2, {
    label: 'Subscription QoS',
    placeholder: '1',
    help: 'The highest QoS at which messages are received.',
  }),
  clientId: textField({
    label: 'Client ID',
    placeholder: 'queuelens',
    help: 'A random suffix is always added, since a broker disconnects the owner of an ID that is used again.',
    advanced: true,
  }),
  ...tlsFields,
})

export const mqttManifest: ProviderManifest = {
  id: 'mqtt',
  label: 'MQTT',
  schema: mqttSchema,
  schemes,
  destinationHelp: 'A topic, or a filter with + for one level and # for the rest. Ask for $SYS/# by name.',
  defaultDestination: ({ topic }) => String(topic || '#'),
  sendFields: [
    { name: 'topic', label: 'Topic', type: 'string', help: 'Needed when a filter is open.' },
    { name: 'qos', label: 'QoS', type: 'uint8', choices: ['0', '1', '2'], help: 'Blank is 1.' },
    { name: 'retain', label: 'Retain', type: 'boolean', help: 'With an empty body, deletes the retained message.' },
    { name: PROPERTY.contentType, label: 'Content type', type: 'string', help: 'MQTT 5 only.' },
    { name: PROPERTY.replyTo, label: 'Response topic', type: 'string', help: 'MQTT 5 only.' },
    { name: PROPERTY.ttlMs, label: 'Expiry (ms)', type: 'int64', help: 'MQTT 5 only. Rounded up to seconds.' },
    { name: 'payloadFormatIndicator', label: 'Marked as UTF-8', type: 'boolean', help: 'MQTT 5 only.' },
    { name: 'correlationData', label: 'Correlation data', type: 'binary', help: 'MQTT 5 only. Base64.' },
  ],
  sendParts: ['headers', 'correlationId'],
  asyncApiProtocols: { mqtt: 'mqtt', mqtt5: 'mqtt', mqtts: 'mqtts', 'secure-mqtt': 'mqtts' },
  wildcard: '+',
  manual: {
    peek: 'There is nothing to peek at. A tail subscribes under a random client ID with a clean session and no will, and shows the retained messages first. Shared subscriptions are refused.',
    acknowledge: "Only the tail's own copy is acknowledged. Other subscribers are not affected.",
    permissions: { tap: 'subscribe (read) on the filter', send: 'publish (write) on the topic' },
  },
}
