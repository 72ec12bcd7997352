import { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { brokerUrlFields, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

const schemes = ['nats', 'tls']

export const natsSchema = z.object({
  ...brokerUrlFields(schemes, 'nats://localhost:4222'),
  token: textField({ label: 'Token', help: 'Takes the place of a user and password.', secret: true }),
  credentialsFile: textField({
    label: 'Credentials file',
    help: 'A .creds file, with a JWT and its seed.',
    input: 'file',
  }),
  subject: textField({ label: 'Default subject', placeholder: 'orders.>' }),
  domain: textField({ label: 'JetStream domain', advanced: true }),
  ...tlsFields,
})

export const natsManifest: ProviderManifest = {
  id: 'nats',
  label: 'NATS',
  schema: natsSchema,
  schemes,
  destinationHelp:
    'A subject, with * for one token and > for the rest; stream:NAME; consumer:STREAM/NAME; or queue:GROUP/SUBJECT to receive as a member of a queue group.',
  defaultDestination: ({ subject }) => (subject ? String(subject) : undefined),
  sendFields: [
    { name: 'natsSubject', label: 'Subject', type: 'string', help: 'Needed where the destination has several.' },
    { name: PROPERTY.replyTo, label: 'Reply subject', type: 'string', help: 'Not for a stream.' },
  ],
  sendParts: ['headers'],
  asyncApiProtocols: { nats: 'nats' },
  wildcard: '*',
  manual: {
    peek: 'A stream, and what a consumer has yet to acknowledge, are read by sequence number with no consumer, so nothing changes, on a work queue too. A subject is tailed by a plain subscription that never replies and joins no queue group.',
    acknowledge:
      'On a pull consumer with explicit acks, acknowledging is ack, releasing is nak, and dead-lettering is term, which is allowed only where the stream keeps the message. A message received in a queue group cannot be given back.',
    permissions: {
      list: 'publish on $JS.API.STREAM.LIST and $JS.API.CONSUMER.LIST.*; subscribe on _INBOX.>',
      peek: 'publish on $JS.API.STREAM.INFO.* and $JS.API.STREAM.MSG.GET.*',
      tap: 'subscribe on the subject',
      acknowledge: 'publish on $JS.API.CONSUMER.INFO.>, $JS.API.CONSUMER.MSG.NEXT.> and $JS.ACK.>',
      send: 'publish on the subject',
      purge: 'publish on $JS.API.STREAM.PURGE.*',
    },
  },
}
