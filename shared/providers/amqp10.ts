import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { urlOrConnectionString } from './azure.ts'
import { httpUrlField, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['amqp10', 'amqp10s']

const BODY_TYPES = ['data', 'text', 'bytes', 'map', 'binary', 'encoded'] as const

export const amqp10Schema = z.object({
  ...urlOrConnectionString(schemes, 'amqp10://localhost:5672', 'Service Bus'),
  address: textField({ label: 'Default address' }),
  vhost: textField({
    label: 'Virtual host',
    help: "Or Solace's message VPN. Wins over the URL's path.",
    advanced: true,
  }),
  jolokiaUrl: httpUrlField({
    label: 'Jolokia URL',
    placeholder: 'http://localhost:8161/api/jolokia',
    help: 'For ActiveMQ Classic: gives listing and counts, and tells which names exist. Blank uses ?jolokia= in the URL.',
    advanced: true,
  }),
  deadLetterAddress: textField({
    label: 'Dead-letter address',
    help: 'Where this broker sends a rejected message. Where that cannot be learned, rejecting is refused until it is set.',
    advanced: true,
  }),
  credit: integerField(1, 10_000, {
    label: 'Messages in flight',
    placeholder: '500',
    help: 'The most messages asked for at a time.',
    advanced: true,
  }),
  ...tlsFields,
})

export const amqp10Manifest: ProviderManifest = {
  id: 'amqp10',
  label: 'AMQP 1.0',
  schema: amqp10Schema,
  schemes,
  destinationHelp:
    "A queue's name, or topic://NAME. RabbitMQ: /queues/NAME or /exchanges/NAME/KEY. Artemis: also ADDRESS::QUEUE. Service Bus: also TOPIC/Subscriptions/NAME, and either with /$DeadLetterQueue.",
  defaultDestination: ({ address }) => (address ? String(address) : undefined),
  sendFields: [
    {
      name: 'bodyType',
      label: 'Body type',
      type: 'string',
      choices: BODY_TYPES,
      help: 'Blank is a data section. text, bytes and map are JMS messages; a map is written as JSON, with types such as {"$amqp":"byte","value":5}. binary is a binary value, and encoded is AMQP body sections as they are.',
    },
    { name: PROPERTY.contentType, label: 'Content type', type: 'string' },
    { name: PROPERTY.contentEncoding, label: 'Content encoding', type: 'string' },
    { name: PROPERTY.persistent, label: 'Durable', type: 'boolean', help: 'On unless turned off.' },
    { name: PROPERTY.priority, label: 'Priority', type: 'uint8' },
    { name: PROPERTY.ttlMs, label: 'Expiry (ms)', type: 'int64' },
    { name: PROPERTY.subject, label: 'Subject', type: 'string', help: 'JMSType, or the label in Service Bus.' },
    { name: PROPERTY.replyTo, label: 'Reply to', type: 'string' },
    { name: 'messageId', label: 'Message ID', type: 'string' },
    { name: 'timestamp', label: 'Creation time', type: 'timestamp', help: 'Milliseconds since 1970.' },
    { name: 'jmsMessageType', label: 'x-opt-jms-msg-type', type: 'uint8', help: 'Blank follows the body type.' },
  ],
  sendParts: ['headers', 'correlationId', 'groupId'],
  asyncApiProtocols: { amqp1: 'amqp10' },
  manual: {
    peek: 'ActiveMQ, Artemis and Qpid are browsed with a copying link, and Service Bus with its peek operation; neither changes anything. Other brokers have messages taken and released, which RabbitMQ counts toward a quorum delivery limit. Where a broker may create a name that is opened, it asks first.',
    acknowledge: 'Settles the delivery as accepted. Releasing settles it as released, and dead-lettering as rejected.',
    permissions: {
      peek: 'browse or consume on the queue (Listen in Service Bus)',
      acknowledge: 'consume on the queue (Listen in Service Bus)',
      send: 'send on the address (Send in Service Bus)',
      list: 'access to Jolokia, on ActiveMQ Classic only',
    },
  },
}
