import { Failure, toProblem } from '../../../shared/model/errors.ts'
import type { Delivery, ItemResult, Outcome, Receive } from '../../providers/contract.ts'
import { UNCANCELLED } from '../call.ts'

/** Never rejects: a failure of the whole request is a failure of each delivery. */
export async function perItem(count: number, request: () => Promise<ItemResult[]>): Promise<ItemResult[]> {
  if (count === 0) return []
  try {
    return await request()
  } catch (error) {
    return new Array(count).fill({ ok: false, error: toProblem(error) })
  }
}

export function whyVoid(delivery: Delivery): string | undefined {
  const hasExpired = delivery.expiresAt !== undefined && delivery.expiresAt <= Date.now()
  return (
    delivery.lost() ?? (hasExpired ? 'Its visibility timeout has passed, so another consumer may have it.' : undefined)
  )
}

/** A void delivery is refused here, since some brokers would answer "OK" and do nothing. */
export async function settleLive(
  receive: Receive,
  deliveries: readonly Delivery[],
  outcome: Outcome,
): Promise<ItemResult[]> {
  const reasons = deliveries.map(whyVoid)
  const live = deliveries.filter((_, index) => !reasons[index])
  const results = (await perItem(live.length, () => receive.settle(live, outcome, UNCANCELLED))).values()
  return reasons.map((message) =>
    message
      ? {
          ok: false,
          error: { code: 'lease-void', message, hint: 'The message is back in its queue; receive it again.' },
        }
      : (results.next().value as ItemResult),
  )
}

/** Where only our own timer runs, there is nothing to ask of the broker. */
export function extendAtBroker(
  receive: Receive,
  deliveries: readonly Delivery[],
  seconds: number,
): Promise<ItemResult[]> {
  return perItem(deliveries.length, async () => {
    if (receive.extend) return receive.extend(deliveries, seconds, UNCANCELLED)
    if (deliveries.every(({ expiresAt }) => expiresAt === undefined)) return deliveries.map(() => ({ ok: true }))
    throw new Failure(
      'unsupported',
      'The broker’s lock on this message cannot be extended.',
      'Settle it in time, or receive it again.',
    )
  })
}
