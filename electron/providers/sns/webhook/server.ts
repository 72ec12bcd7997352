import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { errorText, Failure } from '../../../../shared/model/errors.ts'
import type { Message } from '../../../../shared/model/message.ts'
import type { WebhookRequest } from '../../../../shared/model/webhook.ts'
import { addressText } from '../../common/broker-url.ts'
import { invalid } from '../../common/failures.ts'
import type { Webhook, WebhookEvents, WebhookOptions } from '../../contract.ts'
import { toMessage } from '../envelope.ts'
import type { Topic } from '../topic.ts'
import { admit } from './admit.ts'
import { download, WebhookSubscription } from './subscription.ts'
import { Refusal, trustedOrigin, Verifier } from './verify.ts'

const MAX_REQUESTS_PER_SECOND = 100
const REQUEST_TIMEOUT_MS = 15_000

type Outcome = Omit<WebhookRequest, 'at'> & { readonly message?: Message }

function rateLimiter(): () => boolean {
  let windowStart = 0
  let count = 0
  return () => {
    if (Date.now() - windowStart >= 1000) [windowStart, count] = [Date.now(), 0]
    return ++count <= MAX_REQUESTS_PER_SECOND
  }
}

function refused({ headers }: IncomingMessage, error: unknown): Outcome {
  const type = String(headers['x-amz-sns-message-type'] ?? 'unknown').slice(0, 40)
  return { type, accepted: false, verdict: errorText(error), status: error instanceof Refusal ? error.status : 500 }
}

export async function startWebhook(
  topic: Topic,
  secret: string | undefined,
  options: WebhookOptions,
  events: WebhookEvents,
): Promise<Webhook> {
  const { host, path, publicBaseUrl } = options
  if (publicBaseUrl && !/^https?:$/.test(URL.parse(publicBaseUrl)?.protocol ?? '')) {
    throw invalid('The public base URL is not valid.', 'Give an http:// or https:// URL.')
  }
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS })
  await once(server.listen(options.port, host), 'listening').catch((error: unknown) => {
    throw new Failure('unreachable', `The webhook cannot listen: ${errorText(error)}`, 'Choose another port.')
  })
  const local = `http://${addressText({ host, port: (server.address() as AddressInfo).port, secure: false })}`
  const url = (publicBaseUrl?.replace(/\/+$/, '') || local) + path
  const subscription = new WebhookSubscription(topic, url, (state) => events.subscription(state))
  const verifier = new Verifier(topic.arn, trustedOrigin(topic.arn, topic.sns.url), (from) => download(topic, from))
  const withinRate = rateLimiter()

  async function handle(request: IncomingMessage): Promise<Outcome> {
    if (!withinRate()) throw new Refusal(429, `It is over the limit of ${MAX_REQUESTS_PER_SECOND} requests a second.`)
    if (request.url?.split('?')[0] !== path) throw new Refusal(404, 'It is not for the callback path.')
    if (request.method !== 'POST') throw new Refusal(405, 'Only POST is accepted.')
    const admitted = await admit(request, verifier, secret)
    const accepted = { accepted: true, status: options.answerWith() }
    if ('custom' in admitted)
      return { ...accepted, type: 'custom', verdict: 'It carries the webhook secret.', message: admitted.custom }
    const { envelope } = admitted
    const signed = {
      ...accepted,
      type: envelope.Type,
      verdict: `Its signature (version ${envelope.SignatureVersion}) and topic are right.`,
    }
    if (envelope.Type === 'Notification') return { ...signed, message: toMessage(envelope) }
    // The link in an UnsubscribeConfirmation would subscribe again, so it is never visited.
    if (envelope.Type === 'SubscriptionConfirmation')
      await subscription.confirm(verifier.trusted(envelope.SubscribeURL, 'SubscribeURL'))
    return { ...signed, status: 200 }
  }

  server.on('request', async (request, response) => {
    const { message, ...outcome } = await handle(request).catch((error: unknown) => refused(request, error))
    events.request({ at: Date.now(), ...outcome }, message)
    response
      .writeHead(outcome.status, { 'content-type': 'text/plain', 'x-content-type-options': 'nosniff' })
      .end(outcome.verdict)
    request.resume()
  })

  return {
    url,
    subscribe: ({ signal }) => subscription.subscribe(signal),
    unsubscribe: ({ signal }) => subscription.unsubscribe(signal),
    async close() {
      if (!server.listening) return
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
