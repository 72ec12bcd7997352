import { SubscribeCommand, UnsubscribeCommand } from '@aws-sdk/client-sns'
import type { SubscriptionState } from '../../../../shared/model/webhook.ts'
import { invalid, unless } from '../../common/failures.ts'
import { httpRequest } from '../../common/http.ts'
import { listSubscriptions, type Topic } from '../topic.ts'
import { Refusal } from './verify.ts'

/** A GET to SNS through the connection's proxy and TLS settings. The URL must already be trusted. */
export async function download({ account: { agents } }: Topic, url: URL): Promise<string> {
  const { status, body } = await httpRequest(url, {
    agent: url.protocol === 'https:' ? agents.httpsAgent : agents.httpAgent,
  })
  if (status !== 200) throw new Refusal(502, `SNS answered ${status}.`)
  return body
}

/** The subscription of one callback URL. */
export class WebhookSubscription {
  readonly #topic: Topic
  readonly #url: string
  readonly #changed: (state: SubscriptionState) => void
  #state: SubscriptionState = 'none'
  #arn: string | undefined

  constructor(topic: Topic, url: string, changed: (state: SubscriptionState) => void) {
    this.#topic = topic
    this.#url = url
    this.#changed = changed
  }

  async subscribe(signal: AbortSignal): Promise<void> {
    const { sns, arn: TopicArn } = this.#topic
    const { protocol, hostname } = new URL(this.#url)
    if (!sns.emulated && /^(localhost|127\..*|0\.0\.0\.0|\[::1?\])$/.test(hostname)) {
      throw invalid('SNS cannot reach an address on this computer.', "Give a tunnel's public base URL, or use the tap.")
    }
    const command = new SubscribeCommand({
      TopicArn,
      Protocol: protocol.slice(0, -1),
      Endpoint: this.#url,
      ReturnSubscriptionArn: true,
    })
    // The confirmation can arrive before the answer does.
    if (this.#state === 'none') this.#set('pending')
    try {
      this.#arn = (await sns.call('sns:Subscribe', (client) => client.send(command))).SubscriptionArn
    } catch (error) {
      if (this.#state === 'pending') this.#set('none')
      throw error
    }
    // One that an earlier run confirmed is sent no new confirmation.
    const existing = await unless(['forbidden'], listSubscriptions(this.#topic, signal))
    if (existing?.some(({ arn, pending }) => arn === this.#arn && !pending)) this.#set('confirmed')
  }

  async confirm(subscribeUrl: URL): Promise<void> {
    const answer = await download(this.#topic, subscribeUrl)
    this.#arn = /<SubscriptionArn>([^<]+)/.exec(answer)?.[1] ?? this.#arn
    this.#set('confirmed')
  }

  async unsubscribe(signal: AbortSignal): Promise<void> {
    const SubscriptionArn =
      this.#arn ?? (await listSubscriptions(this.#topic, signal)).find(({ endpoint }) => endpoint === this.#url)?.arn
    if (SubscriptionArn) {
      const command = new UnsubscribeCommand({ SubscriptionArn })
      // AWS cannot remove one that is still pending; it expires by itself.
      const tolerated = this.#state === 'pending' ? (['not-found', 'invalid-input'] as const) : (['not-found'] as const)
      await unless(
        tolerated,
        this.#topic.sns.call('sns:Unsubscribe', (client) => client.send(command)),
      )
    }
    this.#arn = undefined
    this.#set('none')
  }

  #set(state: SubscriptionState): void {
    if (state === this.#state) return
    this.#state = state
    this.#changed(state)
  }
}
