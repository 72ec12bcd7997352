import { z } from 'zod'
import { brokerUrlFields, flagField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest, Settings } from './manifest.ts'

// Two providers that begin as an HTTP request: WebSocket and Server-Sent Events.

function requestFields(schemes: readonly string[], placeholder: string) {
  return {
    ...brokerUrlFields(schemes, placeholder),
    headers: textField({ label: 'Headers', help: 'One "Name: value" a line.', input: 'multiline', secret: true }),
    ...tlsFields,
  }
}

export type RequestSettings = z.infer<z.ZodObject<ReturnType<typeof requestFields>>>

const PATH_HELP = 'A path on this server, such as /feed. The query of the connection’s URL goes with it.'
const ownPath = ({ url }: Settings): string | undefined => URL.parse(String(url))?.pathname

export const webSocketSchema = z.object({
  ...requestFields(['ws', 'wss'], 'wss://example.com/feed'),
  firstMessage: textField({
    label: 'First message',
    help: 'Sent on connecting, to subscribe or sign in.',
    input: 'multiline',
    secret: true,
  }),
  resendFirstMessage: flagField({
    label: 'Send it again on reconnecting',
    help: 'Only if sending it twice is harmless.',
  }),
  idField: textField({
    label: 'ID field',
    placeholder: 'data.id',
    help: 'The JSON field that identifies a message, so that repeats are marked.',
  }),
  subprotocol: textField({ label: 'Subprotocol', advanced: true }),
})

export type WebSocketSettings = z.infer<typeof webSocketSchema>

export const webSocketManifest: ProviderManifest = {
  id: 'websocket',
  label: 'WebSocket',
  schema: webSocketSchema,
  schemes: ['ws', 'wss'],
  destinationHelp: PATH_HELP,
  defaultDestination: ownPath,
  sendFields: [
    { name: 'binary', label: 'Binary frame', type: 'boolean', help: 'Blank sends text, unless the body is not UTF-8.' },
  ],
  sendParts: [],
  asyncApiProtocols: { ws: 'ws', wss: 'wss' },
  manual: {
    peek: 'There is nothing to peek at. A tail opens a session, which can displace another of the same user, and sends only the first message that you set.',
    acknowledge: 'Nothing is acknowledged.',
    permissions: { 'tap and send': 'whatever the server asks of a client' },
  },
}

export const sseSchema = z.object(requestFields(['http', 'https'], 'https://example.com/events'))

export const sseManifest: ProviderManifest = {
  id: 'sse',
  label: 'Server-Sent Events',
  schema: sseSchema,
  schemes: ['http', 'https'],
  destinationHelp: PATH_HELP,
  defaultDestination: ownPath,
  sendFields: [],
  sendParts: [],
  asyncApiProtocols: { sse: 'https', mercure: 'https' },
  manual: {
    peek: 'There is nothing to peek at. A tail is one GET request, and resumes with Last-Event-ID where events have ids.',
    acknowledge: 'Nothing is acknowledged.',
    permissions: { tap: 'GET on the path' },
  },
}
