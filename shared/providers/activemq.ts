import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { brokerUrlFields, httpUrlField, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['stomp', 'stomp+ssl']

export const activeMqSchema = z.object({
  ...brokerUrlFields(schemes, 'stomp://localhost:61613'),
  destination: textField({ label: 'Default queue or topic', placeholder: 'orders or /topic/prices' }),
  jolokiaUrl: httpUrlField({
    label: 'Jolokia URL',
    placeholder: 'http://localhost:8161/api/jolokia',
    help: "Gives depths and consumers. It may hold a login of its own. Blank uses ?jolokia= in the broker's URL.",
  }),
  prefetch: integerField(1, 32_766, {
    label: 'Prefetch',
    placeholder: '500',
    help: 'The most messages asked for at a time.',
    advanced: true,
  }),
  ...tlsFields,
})

export const activeMqManifest: ProviderManifest = {
  id: 'activemq',
  label: 'ActiveMQ Classic (STOMP)',
  schema: activeMqSchema,
  schemes,
  destinationHelp: "A queue's name, /queue/NAME or /topic/NAME.",
  defaultDestination: ({ destination }) => (destination ? String(destination).replace(/^\/queue\//, '') : undefined),
  sendFields: [
    {
      name: 'messageType',
      label: 'JMS message type',
      type: 'string',
      choices: ['text', 'bytes'],
      help: 'Blank sends text as text and anything else as bytes.',
    },
    { name: PROPERTY.contentType, label: 'Content type', type: 'string' },
    { name: PROPERTY.contentEncoding, label: 'Content encoding', type: 'string' },
    { name: PROPERTY.persistent, label: 'Persistent', type: 'boolean', help: 'On unless turned off.' },
    { name: PROPERTY.priority, label: 'Priority', type: 'uint8', help: '0 to 9.' },
    { name: PROPERTY.ttlMs, label: 'Expiry (ms)', type: 'int64' },
    {
      name: PROPERTY.delaySeconds,
      label: 'Delay (seconds)',
      type: 'int32',
      help: 'A broker without schedulerSupport delivers at once.',
    },
    { name: PROPERTY.replyTo, label: 'Reply to', type: 'string' },
    { name: 'type', label: 'JMS type', type: 'string' },
  ],
  sendParts: ['headers', 'correlationId', 'groupId'],
  asyncApiProtocols: { stomp: 'stomp', stomps: 'stomp+ssl' },
  manual: {
    peek: 'A true browse, which changes nothing. A topic is followed with a non-durable subscription.',
    acknowledge: 'Sends ACK for that one message. Releasing frees every message of the same receive.',
    permissions: {
      list: 'Jolokia, or read on the ActiveMQ.Advisory topics',
      peek: 'read on the queue',
      acknowledge: 'read on the queue',
      send: 'write on the destination',
      'dead-letter': 'write on the dead-letter queue',
      purge: 'Jolokia',
    },
  },
}
