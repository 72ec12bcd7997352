import type { Msg } from '@nats-io/transport-node'
import { Failure } from '../../../shared/model/errors.ts'
import { Inbox } from '../common/inbox.ts'
import { failed, OK } from '../common/results.ts'
import type { Delivery, Endpoint, ReadCtx, TakeOptions } from '../contract.ts'
import type { Link } from './link.ts'
import { liveMessage } from './message.ts'
import { subjectEndpoint } from './subject.ts'
import { subscribe } from './subscription.ts'

const QUIET_MS = 500
const NO_RETURN =
  "Core NATS cannot take a message back, so the group's other members never get one that is received here."

async function* takeAsMember(
  link: Link,
  queue: string,
  subject: string,
  { max, waitSeconds }: TakeOptions,
  { signal }: ReadCtx,
): AsyncIterable<Delivery[]> {
  const inbox = new Inbox<Msg>()
  const toDelivery = (message: Msg): Delivery => ({
    message: liveMessage(message),
    handle: { kind: 'sid', value: String(message.sid) },
    lost: () => undefined,
  })
  const unsubscribe = await subscribe(link, subject, { queue, max: Number.isFinite(max) ? max : undefined }, inbox)
  try {
    for (
      let taken = 0, patience = Math.max(waitSeconds * 1000, QUIET_MS);
      taken < max && !signal.aborted;
      patience = QUIET_MS
    ) {
      const messages = await inbox.pull(signal, patience)
      if (messages.length === 0) break
      taken += messages.length
      yield messages.map(toDelivery)
    }
  } finally {
    await unsubscribe()
  }
  if (inbox.size > 0) yield inbox.drain().map(toDelivery)
}

/** Only an explicit receive joins the group. A tail listens beside it. */
export function queueGroupEndpoint(link: Link, name: string, group: string, subject: string): Endpoint {
  const cannotReturn = new Failure('unsupported', NO_RETURN, 'Acknowledge it, or send a copy to its subject.')
  return {
    ...subjectEndpoint(link, subject),
    name,
    kind: 'subscription',
    // Without a browse, a peek would be made of a receive and a release.
    browse: {
      positioned: false,
      from() {
        throw new Failure(
          'unsupported',
          'A queue group keeps no messages to look at.',
          'Tail it to see them as they pass.',
        )
      },
    },
    receive: {
      cost: NO_RETURN,
      releaseScope: 'message',
      risks: async () => [{ explanation: NO_RETURN }],
      take: (options, ctx) => takeAsMember(link, group, subject, options, ctx),
      settle: async (deliveries, outcome) => deliveries.map(() => (outcome === 'ack' ? OK : failed(cannotReturn))),
    },
  }
}
