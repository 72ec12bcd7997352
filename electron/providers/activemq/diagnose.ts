import type { CheckResults } from '../../../shared/model/findings.ts'
import { heldAtPrefetch, runChecks, type Verdict } from '../common/checks.ts'
import type { DestinationBean, JmsDestination, Jolokia } from '../common/jolokia.ts'
import type { Evidence } from '../contract.ts'

const NEEDS_JOLOKIA: Verdict = { skipped: 'This connection has no Jolokia URL.' }

/** A queue and a topic of one name are unrelated: producers use one while consumers wait on the other. */
function mixUp(queue: DestinationBean | undefined, topic: DestinationBean | undefined): Verdict {
  if (!queue || !topic) return []
  const unheard = (sent: DestinationBean, other: DestinationBean): boolean =>
    sent.EnqueueCount + sent.QueueSize > 0 &&
    sent.ConsumerCount === 0 &&
    (other.ConsumerCount > 0 || other.EnqueueCount === 0)
  if (!unheard(queue, topic) && !unheard(topic, queue)) return []
  return [
    {
      severity: 'problem',
      title: `A queue and a topic are both named ${queue.name}, and their users are mixed up`,
      evidence: [queue, topic].map(
        ({ kind, EnqueueCount, ConsumerCount }) =>
          `The ${kind} was sent ${EnqueueCount} and has ${ConsumerCount} consumers.`,
      ),
      nextStep: `Make the producer and the consumer agree on /queue/${queue.name} or /topic/${queue.name}.`,
    },
  ]
}

export function diagnose(
  jolokia: Jolokia | undefined,
  destination: JmsDestination,
  evidence: Evidence,
  signal: AbortSignal,
): Promise<CheckResults> {
  const { name } = destination
  return runChecks({
    async 'queue-topic-mix-up'() {
      if (!jolokia) return NEEDS_JOLOKIA
      return mixUp(
        await jolokia.destination({ kind: 'queue', name }, signal),
        await jolokia.destination({ kind: 'topic', name }, signal),
      )
    },
    async 'prefetch-limit'() {
      if (!jolokia) return NEEDS_JOLOKIA
      const consumers = await jolokia.consumers(destination, signal)
      return heldAtPrefetch(
        evidence,
        consumers.map(({ PrefetchSize }) => PrefetchSize),
      )
    },
    'poison-message': () => ({ skipped: 'STOMP does not say how often a message was delivered.' }),
  })
}
