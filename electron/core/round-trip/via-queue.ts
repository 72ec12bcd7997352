import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { ItemResult } from '../../providers/contract.ts'
import { scan } from '../reading/scan.ts'
import { Tally } from '../reading/tally.ts'
import type { Trip } from './trip.ts'
import { EARLIER_FAILURE, neverCame, PATIENCE_SECONDS } from './trip.ts'

interface Found {
  readonly message: Message
  readonly acknowledged?: ItemResult
}

export async function viaQueue(trip: Trip): Promise<void> {
  let again: Found | undefined
  const legs = {
    Publish: trip.publish,
    async Consume() {
      await findMarked(trip, 'release', 'Another consumer may have taken it, or a delay may be hiding it.')
      return 'It was received, and then returned on purpose, as by a failing handler.'
    },
    async Redelivery() {
      again = await findMarked(trip, 'ack', 'A delivery limit of 1 would dead-letter it; or another consumer took it.')
      return `It came again${again.message.deliveries ? `, as delivery ${again.message.deliveries}` : ''}.`
    },
    async Acknowledge() {
      if (again?.acknowledged?.ok === false) throw Failure.from(again.acknowledged.error)
      return 'The broker took the acknowledgement. No other message was acknowledged.'
    },
  }
  let isGoing = true
  for (const [name, work] of Object.entries(legs)) {
    if (isGoing) isGoing = await trip.step(name, work)
    else trip.skip(name, EARLIER_FAILURE)
  }
}

async function findMarked({ call, opened, isMarked }: Trip, outcome: 'ack' | 'release', hint: string): Promise<Found> {
  const until = Date.now() + PATIENCE_SECONDS * 1_000
  let found: Found | undefined
  await scan(call, opened, new Tally(call), {
    filtered: true,
    streaming: false,
    wanted: () => (found ? 0 : 1),
    patienceSeconds: () => Math.ceil((until - Date.now()) / 1_000),
    async onBatch(batch, holding) {
      const marked = batch.find(({ message }) => isMarked(message))
      if (!marked) return
      // The scan releases all that it holds when it ends.
      const [acknowledged] = outcome === 'ack' ? await holding.settle([marked], 'ack') : []
      found = { message: marked.message, acknowledged }
    },
  })
  if (!found) throw neverCame(hint)
  return found
}
