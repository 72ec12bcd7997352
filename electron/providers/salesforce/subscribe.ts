import type { ServiceError } from '@grpc/grpc-js'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { Inbox } from '../common/inbox.ts'
import { positionExpired } from '../common/log-reading.ts'
import type { ReadCtx } from '../contract.ts'
import { toMessage } from './message.ts'
import type { Org } from './org.ts'
import type { FetchResponse } from './protocol.ts'

export interface Subscription {
  readonly topicName: string
  /** A replay ID means just after that event. */
  readonly from: 'EARLIEST' | 'LATEST' | Buffer
  /** No more than this many are asked for, since each counts toward the org's allocation. */
  readonly max: number
  readonly follow: boolean
  onListening?(): void
  onQuiet?(latestReplayId: Buffer): void
}

const MOST_OUTSTANDING = 100
/** The API does not say where a topic ends. */
const QUIET_MS = 3_000
/** The server sends a keepalive at least every 270 s. */
const SILENT_MS = 330_000
const ENDED = new Failure('unreachable', 'Salesforce ended the subscription.', 'Read it again.')

function streamFailure(org: Org, error: ServiceError): Failure {
  const code = String(error.metadata?.get('error-code')[0] ?? '')
  if (/replayid/.test(code))
    return positionExpired('Salesforce does not know that replay ID; events are kept for 72 hours.')
  const failure = org.api.failure(error)
  // Trying again would only use up what allocation comes back.
  if (failure.code !== 'throttled') return failure
  return new Failure('forbidden', failure.message, "Check the org's daily event delivery allocation.")
}

export async function* subscribe(org: Org, subscription: Subscription, ctx: ReadCtx): AsyncIterable<Message[]> {
  const { topicName, from, follow } = subscription
  const { signal } = ctx
  // This also renews a session that has timed out.
  await org.topic(topicName, signal)
  const responses = new Inbox<FetchResponse>()
  const stream = org.api.stream<FetchResponse>('PubSub.Subscribe', await org.headers())
  stream.on('data', (response: FetchResponse) => responses.push(response))
  stream.on('error', (error: ServiceError) => responses.fail(streamFailure(org, error)))
  stream.on('status', () => responses.fail(ENDED))
  let unasked = subscription.max
  let outstanding = 0
  const askForMore = (start: object = {}): void => {
    outstanding = Math.min(unasked, MOST_OUTSTANDING)
    unasked -= outstanding
    stream.write({ topicName, numRequested: outstanding, ...start })
  }
  try {
    askForMore(typeof from === 'string' ? { replayPreset: from } : { replayPreset: 'CUSTOM', replayId: from })
    // A subscription is not confirmed, so a request that follows it on the same connection stands in for that.
    await org.topic(topicName, signal)
    responses.throwIfFailed()
    subscription.onListening?.()
    while (!signal.aborted) {
      const arrived = await responses.pull(signal, follow ? SILENT_MS : QUIET_MS)
      if (arrived.length === 0 && follow && !signal.aborted) throw ENDED
      const messages: Message[] = []
      for (const { events, latestReplayId } of arrived) {
        for (const event of events) messages.push(await toMessage(org, event, ctx))
        if (messages.length === 0 && latestReplayId.length > 0) subscription.onQuiet?.(latestReplayId)
      }
      if (messages.length === 0 && !follow) return
      yield messages
      outstanding -= messages.length
      if (outstanding > 0) continue
      if (unasked <= 0) return
      // A keepalive from while nothing was asked for may name a place beyond events that are still to come.
      responses.drain()
      askForMore()
    }
  } finally {
    stream.cancel()
  }
}
