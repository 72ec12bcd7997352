import pMap from 'p-map'
import type { Risk } from '../../../shared/model/destination.ts'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { pause } from '../../support/pause.ts'
import { unless, voidLease } from '../common/failures.ts'
import { failed, OK, unconfirmed } from '../common/results.ts'
import { TimedLeases } from '../common/settling.ts'
import type { Delivery, ItemResult, ReadCtx, Receive, TakeOptions } from '../contract.ts'
import type { Project } from './project.ts'
import type { Subscription } from './protocol.ts'
import { pull, toMessage } from './pull.ts'

const LEAST_DEADLINE_SECONDS = 10
const MOST_DEADLINE_SECONDS = 600
const IDS_PER_REQUEST = 1000
/** A pull can come back empty although messages are waiting. */
const EMPTY_PULLS = 3
const RETRY_MS = 100
const NO_DEAD_LETTERING = new Failure(
  'unsupported',
  'Pub/Sub dead-letters a message only when its delivery attempts run out.',
  'Move it to the dead-letter topic.',
)

function risksOf(subscription: Subscription | undefined): Risk[] {
  if (!subscription) return [{ explanation: 'The dead-letter policy cannot be read, and every look counts toward it.' }]
  const deliveryLimit = subscription.deadLetterPolicy?.maxDeliveryAttempts
  return deliveryLimit
    ? [{ explanation: `A message is dead-lettered after ${deliveryLimit} attempts.`, deliveryLimit }]
    : []
}

/** Pub/Sub repeats a refused ack ID in its error, so that text is not passed on. */
function refusal(error: unknown): ItemResult {
  return isFailure(error, 'invalid-input')
    ? failed(voidLease('Pub/Sub no longer accepts the ack ID of that pull.'))
    : unconfirmed(error)
}

export function createReceive(project: Project, path: string, known: Subscription | undefined): Receive {
  const defaultSeconds = known?.ackDeadlineSeconds || LEAST_DEADLINE_SECONDS
  const leases = new TimedLeases('Its ack deadline has passed.')

  async function change(deliveries: readonly Delivery[], method: string, fields: object): Promise<ItemResult[]> {
    const request = async (group: readonly Delivery[]): Promise<ItemResult[]> => {
      const ackIds = group.map(({ handle }) => handle.value)
      const result = await project.call(method, { subscription: path, ackIds, ...fields }).then(() => OK, refusal)
      return ackIds.map(() => result)
    }
    const groups = Map.groupBy(deliveries, (_, index) => Math.floor(index / IDS_PER_REQUEST)).values()
    return (await pMap(groups, request, { concurrency: 8 })).flat()
  }

  const hide = (deliveries: readonly Delivery[], seconds: number): Promise<ItemResult[]> =>
    change(deliveries, 'Subscriber.ModifyAckDeadline', { ackDeadlineSeconds: Math.ceil(seconds) })
  const extend = (deliveries: readonly Delivery[], seconds: number): Promise<ItemResult[]> =>
    leases.extend(deliveries, seconds, (valid) => hide(valid, seconds))

  async function* take(options: TakeOptions, { signal }: ReadCtx): AsyncIterable<Delivery[]> {
    const { visibilitySeconds = defaultSeconds } = options
    let waitUntil = Date.now() + options.waitSeconds * 1000
    for (let remaining = options.max, empty = 0; remaining > 0 && !signal.aborted; ) {
      const expiresAt = Date.now() + defaultSeconds * 1000
      const received = await pull(project, path, Math.min(remaining, project.batchSize))
      empty = received.length === 0 ? empty + 1 : 0
      if (empty >= EMPTY_PULLS && Date.now() >= waitUntil) return
      if (empty > 0) {
        await pause(RETRY_MS * Math.min(empty, 10), signal)
        continue
      }
      const deliveries = received.map((each) => ({
        message: toMessage(each),
        handle: { kind: 'ackId', value: each.ackId },
        expiresAt,
        lost: () => undefined,
      }))
      if (visibilitySeconds !== defaultSeconds) await extend(deliveries, visibilitySeconds)
      yield deliveries
      remaining -= deliveries.length
      waitUntil = 0
    }
  }

  return {
    cost: 'Pub/Sub has no true peek: each look is a delivery attempt, and a retry policy delays what is released.',
    releaseScope: 'message',
    visibility: { defaultSeconds, maxSeconds: MOST_DEADLINE_SECONDS },
    risks: async ({ signal }) => risksOf(await unless(['forbidden'], project.subscription(path, signal))),
    take,
    extend,
    async settle(deliveries, outcome) {
      if (outcome === 'dead-letter') return deliveries.map(() => failed(NO_DEAD_LETTERING))
      return leases.settle(deliveries, (valid) =>
        outcome === 'ack' ? change(valid, 'Subscriber.Acknowledge', {}) : hide(valid, 0),
      )
    },
  }
}
