import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { brokerUrlFields, httpUrlField, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['amqp', 'amqps']

export const rabbitMqSchema = z.object({
  ...brokerUrlFields(schemes, 'amqp://localhost:5672'),
  vhost: textField({ label: 'Virtual host', placeholder: '/', help: "Wins over the URL's path." }),
  managementUrl: httpUrlField({
    label: 'Management URL',
    placeholder: 'http://localhost:15672',
    help: 'Gives listing, queue types and routes. Blank uses ?management= in the URL, or the standard port of a broker on its standard port.',
  }),
  queue: textField({ label: 'Default queue' }),
  exchange: textField({ label: 'Default exchange', advanced: true }),
  routingKey: textField({ label: 'Default routing key', help: 'For sending to an exchange.', advanced: true }),
  prefetch: integerField(1, 65_535, {
    label: 'Prefetch',
    placeholder: '1000',
    help: 'The most messages asked for at a time.',
    advanced: true,
  }),
  ...tlsFields,
})

export type RabbitMqSettings = z.infer<typeof rabbitMqSchema>

export const rabbitMqManifest: ProviderManifest = {
  id: 'rabbitmq',
  label: 'RabbitMQ',
  schema: rabbitMqSchema,
  schemes,
  destinationHelp: "A queue's name, exchange:NAME, or exchange:NAME/ROUTING-KEY.",
  defaultDestination: ({ queue, exchange }) => (queue ? String(queue) : exchange ? `exchange:${exchange}` : undefined),
  sendFields: [
    { name: 'routingKey', label: 'Routing key', type: 'string', help: 'For an exchange.' },
    { name: PROPERTY.contentType, label: 'Content type', type: 'string' },
    { name: PROPERTY.contentEncoding, label: 'Content encoding', type: 'string' },
    { name: PROPERTY.persistent, label: 'Persistent', type: 'boolean', help: 'On unless turned off.' },
    { name: PROPERTY.priority, label: 'Priority', type: 'uint8' },
    { name: PROPERTY.ttlMs, label: 'Expiry (ms)', type: 'int64' },
    { name: PROPERTY.replyTo, label: 'Reply to', type: 'string' },
    { name: 'messageId', label: 'Message ID', type: 'string' },
    { name: 'timestamp', label: 'Timestamp', type: 'timestamp', help: 'Milliseconds since 1970; AMQP keeps seconds.' },
    { name: 'type', label: 'Type', type: 'string' },
    { name: 'appId', label: 'App ID', type: 'string' },
    { name: 'userId', label: 'User ID', type: 'string', help: 'Must be the signed-in user.' },
  ],
  sendParts: ['headers', 'correlationId'],
  asyncApiProtocols: { amqp: 'amqp', amqps: 'amqps' },
  manual: {
    peek: 'Takes a page and requeues it, which marks it redelivered and counts toward a quorum delivery limit. Streams are read without any change, and exchanges are tapped through a temporary queue.',
    acknowledge: 'Sends basic.ack with the delivery tag, on the channel that received it.',
    permissions: {
      list: 'the management tag',
      peek: 'read on the queue',
      acknowledge: 'read on the queue',
      send: 'write on the exchange (amq.default for a queue)',
      purge: 'read on the queue',
      tap: 'read on the exchange; configure, write and read on queuelens.tap.*',
      'hand over': 'the policymaker tag, and the rabbitmq_shovel plugin',
    },
  },
}
