import { Tally } from '../reading/tally.ts'
import type { Trip } from './trip.ts'
import { EARLIER_FAILURE, neverCame, PATIENCE_SECONDS } from './trip.ts'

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
