import type { Risk } from '../../../shared/model/destination.ts'
import type { QueueInfo } from './management.ts'

const QUORUM_DEFAULT_LIMIT = 20

/** A queue's own argument wins over a policy. */
export function textSetting(queue: QueueInfo, name: string): string | undefined {
  const value = queue.arguments?.[`x-${name}`] ?? queue.effective_policy_definition?.[name]
  return value === undefined ? undefined : String(value)
}

/** Of an argument and a policy, the lower limit wins. A negative one is no limit. */
export function limitSetting(queue: QueueInfo, name: string): number | undefined {
  const limits = [queue.arguments?.[`x-${name}`], queue.effective_policy_definition?.[name]]
    .map(Number)
    .filter((limit) => limit >= 0)
  return limits.length > 0 ? Math.min(...limits) : undefined
}

export function deliveryLimit(queue: QueueInfo, brokerVersion: string): number | undefined {
  if (queue.type !== 'quorum') return undefined
  const configured = limitSetting(queue, 'delivery-limit')
  if (typeof queue.delivery_limit === 'number' && queue.delivery_limit >= 0) {
    return Math.min(queue.delivery_limit, configured ?? queue.delivery_limit)
  }
  if (textSetting(queue, 'delivery-limit') !== undefined) return configured
  return Number.parseInt(brokerVersion, 10) >= 4 ? QUORUM_DEFAULT_LIMIT : undefined
}

/** `queue` is absent where the management API cannot be read. */
export function risksOf(queue: QueueInfo | undefined, brokerVersion: string): Risk[] {
  if (!queue) {
    const explanation = `The type of this queue cannot be read without the management API. A quorum queue drops or dead-letters a message that is returned more than ${QUORUM_DEFAULT_LIMIT} times, or as its policy says.`
    return [{ explanation }]
  }
  const risks: Risk[] = []
  const fate = textSetting(queue, 'dead-letter-exchange') === undefined ? 'deleted' : 'dead-lettered'
  const limit = deliveryLimit(queue, brokerVersion)
  if (limit !== undefined) {
    const explanation = `On this quorum queue each look counts as a delivery, and a message returned more than ${limit} times is ${fate}.`
    risks.push({ explanation, deliveryLimit: limit })
  }
  const bounded = ['max-length', 'max-length-bytes'].some((name) => limitSetting(queue, name) !== undefined)
  if (bounded && !textSetting(queue, 'overflow')?.startsWith('reject-publish')) {
    risks.push({
      explanation: `This queue has a maximum length. If it fills while messages are held, they are ${fate} on their return.`,
    })
  }
  return risks
}
