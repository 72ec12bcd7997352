import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { stringHeader } from '../../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../../shared/model/message.ts'
import { tryParseJson } from '../../../support/try-parse-json.ts'
import { type Envelope, parseEnvelope } from '../envelope.ts'
import { Refusal, type Verifier } from './verify.ts'

/** Room for the largest message, escaped inside its envelope. */
const MAX_REQUEST_BYTES = 2 * 1024 * 1024

type Admitted = { readonly envelope: Envelope } | { readonly custom: Message }

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length
    if (bytes > MAX_REQUEST_BYTES) throw new Refusal(413, `It is larger than the limit of ${MAX_REQUEST_BYTES} bytes.`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function presentsSecret({ headers }: IncomingMessage, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  const presented = headers.authorization?.replace(/^Bearer /i, '') ?? String(headers['x-webhook-secret'] ?? '')
  return timingSafeEqual(digest(presented), digest(secret))
}

/** Whatever claims to come from SNS must prove it by its signature, with or without the secret. */
function claimsToBeSns({ headers }: IncomingMessage, text: string): boolean {
  const json = tryParseJson(text)
  const looksNative = typeof json === 'object' && json !== null && ('TopicArn' in json || 'SigningCertURL' in json)
  return looksNative || Object.keys(headers).some((name) => name.startsWith('x-amz-sns-'))
}

/** Throws a `Refusal` unless the request is signed by SNS, or comes from a custom sender that knows the secret. */
export async function admit(
  request: IncomingMessage,
  verifier: Verifier,
  secret: string | undefined,
): Promise<Admitted> {
  if (request.headers['x-amz-sns-rawdelivery'] === 'true') {
    throw new Refusal(400, 'Raw delivery is unsigned, so it cannot be verified. Turn it off on this subscription.')
  }
  const body = await readBody(request)
  const text = body.toString()
  if (claimsToBeSns(request, text)) {
    const envelope = parseEnvelope(text)
    if (!envelope) throw new Refusal(400, 'It claims to come from SNS, but is not a valid SNS envelope.')
    await verifier.verify(envelope)
    return { envelope }
  }
  if (!secret) throw new Refusal(401, 'It is not from SNS, and no webhook secret is set for other senders.')
  if (!presentsSecret(request, secret))
    throw new Refusal(401, 'It is not from SNS, and does not carry the webhook secret.')
  const contentType = request.headers['content-type']
  const properties = contentType ? [stringHeader(PROPERTY.contentType, contentType)] : []
  return { custom: { body, headers: [], properties, sentAt: Date.now(), native: { Type: 'custom' } } }
}
