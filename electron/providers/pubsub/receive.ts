import pMap from 'p-map'
import type { Risk } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { pause } from '../../support/pause.ts'
import { outcomeUnknown } from '../common/network-errors.ts'
import { eachAccepted, failed, OK, unless, voidLease } from '../common/results.ts'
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
function settleFailure(error: unknown): unknown {
  if (!(error instanceof Failure)) return error
  if (error.code === 'invalid-input') return voidLease('Pub/Sub no longer accepts the ack ID of that pull.')
  return error.code === 'unreachable' ? outcomeUnknown(error.message) : error
}

export function createReceive(project: Project, path: string, known: Subscription | undefined): Receive {
  const defaultSeconds = known?.ackDeadlineSeconds || LEAST_DEADLINE_SECONDS
  const settled = new WeakSet<Delivery>()

  /** Pub/Sub may answer OK to a lapsed ack ID and do nothing, so that is refused here. */
  function change(
    deliveries: readonly Delivery[],
    method: string,
    fields: object,
    isFinal: boolean,
  ): Promise<ItemResult[]> {
    const claim = (delivery: Delivery): Delivery => {
      if (settled.has(delivery)) throw voidLease('It is already settled.')
      if (Date.now() >= Number(delivery.expiresAt)) throw voidLease('Its ack deadline has passed.')
      if (isFinal) settled.add(delivery)
      return delivery
    }
    const request = async (claimed: readonly Delivery[]): Promise<ItemResult[]> => {
      const ackIds = claimed.map(({ handle }) => handle.value)
      const result = await project.call(method, { subscription: path, ackIds, ...fields }).then(
        () => OK,
        (error: unknown) => failed(settleFailure(error)),
      )
      // After a plain refusal it is still ours, and can be released.
      if (isFinal && !result.ok && result.error.code !== 'timeout') for (const each of claimed) settled.delete(each)
      return ackIds.map(() => result)
    }
    return eachAccepted(deliveries, claim, async (claimed) => {
      const groups = Map.groupBy(claimed, (_, index) => Math.floor(index / IDS_PER_REQUEST)).values()
      return (await pMap(groups, request, { concurrency: 8 })).flat()
    })
  }

  async function extend(deliveries: readonly Delivery[], seconds: number): Promise<ItemResult[]> {
    const expiresAt = Date.now() + seconds * 1000
    const results = await change(
      deliveries,
      'Subscriber.ModifyAckDeadline',
      { ackDeadlineSeconds: Math.ceil(seconds) },
      false,
    )
    for (const [index, delivery] of deliveries.entries()) if (results[index]?.ok) delivery.expiresAt = expiresAt
    return results
  }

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
      if (outcome === 'ack') return change(deliveries, 'Subscriber.Acknowledge', {}, true)
      return change(deliveries, 'Subscriber.ModifyAckDeadline', { ackDeadlineSeconds: 0 }, true)
    },
  }
}
