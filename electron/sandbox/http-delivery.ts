import { randomUUID } from 'node:crypto'
import type { FastifyInstance } from 'fastify'
import { httpRequest } from '../providers/common/http.ts'
import { pause } from '../support/pause.ts'
import { type Form, publishedIn } from './publish-form.ts'
import { Signer } from './signer.ts'

interface Subscriber {
  readonly topicArn: string
  readonly url: URL
  confirmed: boolean
}

/** SNS's default delivery policy. */
const RETRIES = 3
const RETRY_DELAY_MS = 20_000
const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]']

/** The emulator accepts HTTP subscriptions but delivers only to queues. This adds signed delivery, to loopback only. */
export function deliverOverHttp(app: FastifyInstance): void {
  const subscribers = new Map<string | undefined, Subscriber>()
  const signer = new Signer()
  const closing = new AbortController()
  const { signal } = closing

  async function post({ url, topicArn }: Subscriber, fields: Readonly<Record<string, unknown>>): Promise<void> {
    const body = await signer.envelope(app.listeningOrigin, { ...fields, TopicArn: topicArn })
    const headers = { 'content-type': 'text/plain; charset=UTF-8', 'x-amz-sns-message-type': String(fields.Type) }
    for (let attempt = 0; attempt <= RETRIES && !signal.aborted; attempt++) {
      const answer = await httpRequest(url, { method: 'POST', headers, signal }, body).catch(() => undefined)
      if (answer && answer.status < 500 && answer.status !== 429) return
      await pause(RETRY_DELAY_MS, signal)
    }
  }

  function askToConfirm({ TopicArn = '', Endpoint = '' }: Form, answer: string): void {
    const url = URL.parse(Endpoint)
    // The emulator's confirmation token is the subscription's ARN.
    const Token = /<SubscriptionArn>([^<]+)/.exec(answer)?.[1]
    if (!url || !Token || !LOOPBACK.includes(url.hostname)) return
    const subscriber = subscribers.get(Token) ?? { topicArn: TopicArn, url, confirmed: false }
    subscribers.set(Token, subscriber)
    const SubscribeURL = `${app.listeningOrigin}/?${new URLSearchParams({ Action: 'ConfirmSubscription', TopicArn, Token })}`
    const Message = 'To confirm the subscription, visit the SubscribeURL.'
    void post(subscriber, { Type: 'SubscriptionConfirmation', MessageId: randomUUID(), Token, Message, SubscribeURL })
  }

  function react(form: Form, answer: string): void {
    if (form.Action === 'Subscribe' && form.Protocol?.startsWith('http')) askToConfirm(form, answer)
    if (form.Action === 'Unsubscribe') subscribers.delete(form.SubscriptionArn)
    const confirmed = form.Action === 'ConfirmSubscription' && subscribers.get(form.Token)
    if (confirmed) confirmed.confirmed = true
    if (!form.Action?.startsWith('Publish')) return
    for (const subscriber of subscribers.values()) {
      if (!subscriber.confirmed || subscriber.topicArn !== form.TopicArn) continue
      for (const fields of publishedIn(form, answer)) void post(subscriber, { Type: 'Notification', ...fields })
    }
  }

  app.addHook('onRequest', async (request, reply) => {
    if (request.method !== 'GET') return
    if (request.url === signer.keyPath) await reply.send(await signer.publicKey())
    if (!request.url.startsWith('/?Action=ConfirmSubscription&')) return
    const headers = { 'content-type': 'application/x-www-form-urlencoded' }
    const answer = await app.inject({ method: 'POST', url: '/', headers, payload: request.url.slice('/?'.length) })
    await reply.code(answer.statusCode).send(answer.body)
  })
  app.addHook('onSend', (request, reply, payload, done) => {
    if (reply.statusCode === 200 && request.body && typeof payload === 'string') react(request.body as Form, payload)
    done(null, payload)
  })
  app.addHook('onClose', async () => closing.abort())
}
