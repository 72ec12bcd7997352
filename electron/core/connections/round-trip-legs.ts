import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Outcome } from '../../providers/contract.ts'
import { pause } from '../../support/pause.ts'
import { type Call, UNCANCELLED } from '../call.ts'
import { capability, type Opened } from '../places.ts'
import { scan } from '../reading/scan.ts'
import { Tally } from '../reading/tally.ts'
import { callbackAddress } from '../reading/webhook.ts'

const PATIENCE_SECONDS = 15

export interface Trip {
  readonly call: Call
  readonly opened: Opened
  isMarked(message: Message): boolean
  publish(): Promise<string>
  /** Says whether it passed. */
  step(name: string, work: () => Promise<string>): Promise<boolean>
  skip(name: string, reason: string): void
}

const EARLIER_FAILURE = 'An earlier step failed.'

function neverCame(hint: string): Failure {
  return new Failure('timeout', `The test message did not arrive within ${PATIENCE_SECONDS} s.`, hint)
}

export async function viaQueue(trip: Trip): Promise<void> {
  let acknowledged: Failure | 'done' | undefined
  const legs: [string, () => Promise<string>][] = [
    ['Publish', trip.publish],
    [
      'Consume',
      async () => {
        const { failure } = await findMarked(
          trip,
          'release',
          'Another consumer may have taken it, or a delay may be hiding it.',
        )
        if (failure) throw failure
        return 'It was received, and then returned on purpose, as by a failing handler.'
      },
    ],
    [
      'Redelivery',
      async () => {
        const { message, failure } = await findMarked(
          trip,
          'ack',
          'A delivery limit of 1 would dead-letter it; or another consumer took it.',
        )
        acknowledged = failure ?? 'done'
        return `It came again${message.deliveries ? `, as delivery ${message.deliveries}` : ''}.`
      },
    ],
    [
      'Acknowledge',
      async () => {
        if (acknowledged !== 'done') throw acknowledged
        return 'The broker took the acknowledgement. No other message was acknowledged.'
      },
    ],
  ]
  let isGoing = true
  for (const [name, work] of legs) {
    if (isGoing) isGoing = await trip.step(name, work)
    else trip.skip(name, EARLIER_FAILURE)
  }
}

async function findMarked(
  { call, opened, isMarked }: Trip,
  outcome: Outcome,
  hint: string,
): Promise<{ message: Message; failure?: Failure }> {
  const until = Date.now() + PATIENCE_SECONDS * 1_000
  let found: { message: Message; failure?: Failure } | undefined
  await scan(call, opened, new Tally(call), {
    ...{ filtered: true, streaming: false, wanted: () => (found ? 0 : 1) },
    patienceSeconds: () => Math.ceil((until - Date.now()) / 1_000),
    async onBatch(batch, holding) {
      const marked = batch.find(({ message }) => isMarked(message))
      if (!marked) return
      // The scan releases all that it holds when it ends.
      const [result] = outcome === 'release' ? [] : await holding.settle([marked], outcome)
      found = { message: marked.message, failure: result && !result.ok ? Failure.from(result.error) : undefined }
    },
  })
  if (!found) throw neverCame(hint)
  return found
}

export async function viaFeed(trip: Trip): Promise<void> {
  const { tap, browse } = trip.opened.endpoint
  const done = new AbortController()
  const ctx = new Tally(trip.call).until(done.signal)
  const listening = Promise.withResolvers<void>()
  const feed = browse?.positioned
    ? browse.from(
        { kind: 'latest' },
        { max: Number.POSITIVE_INFINITY, follow: true, onAnchored: () => listening.resolve() },
        ctx,
      )
    : tap?.listen(ctx)
  const arrival = (async (): Promise<string> => {
    for await (const item of feed ?? []) {
      listening.resolve()
      if (Array.isArray(item) && item.some(trip.isMarked)) return 'A listener of our own received it.'
    }
    throw neverCame('Check that this identity may read here, and that no filter or routing key keeps it from us.')
  })()
  await Promise.race([listening.promise, arrival.catch(() => undefined)])

  const timer = setTimeout(() => done.abort(), PATIENCE_SECONDS * 1_000)
  if (await trip.step('Publish', trip.publish)) await trip.step('Consume', () => arrival)
  else trip.skip('Consume', EARLIER_FAILURE)
  clearTimeout(timer)
  done.abort()
  await arrival.catch(() => undefined)
  for (const name of ['Redelivery', 'Acknowledge'])
    trip.skip(name, `A ${trip.opened.endpoint.kind} holds no message for its listeners to settle.`)
}

export async function viaWebhook(trip: Trip, options: { publicBaseUrl?: string; port?: number }): Promise<void> {
  const { call, opened } = trip
  const seen = { confirmed: new AbortController(), arrived: new AbortController() }
  const waitFor = async ({ signal }: AbortController): Promise<boolean> => {
    await pause(PATIENCE_SECONDS * 1_000, AbortSignal.any([signal, call.signal]))
    return signal.aborted
  }
  const { port, path } = callbackAddress(opened)
  let verdict = 'No request came.'
  await trip.step('Webhook', async () => {
    const webhook = await capability(opened, 'webhook').start(
      // Its own path, so that unsubscribing cannot remove the subscription of the user's listener.
      {
        host: '127.0.0.1',
        port: options.port ?? (options.publicBaseUrl ? port : 0),
        path: `${path}-test`,
        publicBaseUrl: options.publicBaseUrl,
        answerWith: () => 200,
      },
      {
        request(request, message) {
          verdict = request.verdict
          if (message && trip.isMarked(message)) seen.arrived.abort()
        },
        subscription: (state) => state === 'confirmed' && seen.confirmed.abort(),
      },
      call,
    )
    try {
      await webhook.subscribe(call)
      try {
        const hint = 'The broker must be able to reach the webhook: give a public base URL that leads to its port.'
        if (!(await waitFor(seen.confirmed)))
          throw new Failure('timeout', `The subscription stayed pending. ${verdict}`, hint)
        await trip.publish()
        if (!(await waitFor(seen.arrived))) throw neverCame(`${verdict} ${hint}`)
        return 'The subscription was confirmed, and a second copy arrived and was verified.'
      } finally {
        await webhook.unsubscribe(UNCANCELLED)
      }
    } finally {
      await webhook.close()
    }
  })
}
