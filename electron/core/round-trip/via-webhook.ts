import { Failure } from '../../../shared/model/errors.ts'
import { pause } from '../../support/pause.ts'
import { UNCANCELLED } from '../call.ts'
import { capability } from '../places.ts'
import { callbackAddress } from '../reading/webhook.ts'
import type { Trip } from './trip.ts'
import { neverCame, PATIENCE_SECONDS } from './trip.ts'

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
