import type { Risk } from '../../../shared/model/destination.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { invalid, unless } from '../common/failures.ts'
import type { Receive } from '../contract.ts'
import { MAX_VISIBILITY_SECONDS } from './delivery.ts'
import { type Queue, type QueueAttributes, readAttributes, redrivePolicy } from './queue.ts'
import { deadLetterQueue, extend, settle } from './settle.ts'
import { Take } from './take.ts'

const SQS_DEFAULT_VISIBILITY_SECONDS = 30

async function risks(queue: Queue, signal: AbortSignal): Promise<Risk[]> {
  const attributes = await unless(['forbidden'], readAttributes(queue, signal))
  if (!attributes) {
    return [
      {
        explanation:
          'A look counts as a receive, and this identity may not read the redrive policy, so it could dead-letter a message.',
      },
    ]
  }
  const policy = redrivePolicy(attributes)
  if (!policy) return []
  const { maxReceiveCount, targetArn } = policy
  const explanation = `On SQS a look counts as a receive. After ${maxReceiveCount} receives, a message is dead-lettered to ${nameInArn(targetArn)}.`
  return [{ explanation, deliveryLimit: maxReceiveCount }]
}

function checkedVisibility(seconds: number): number {
  if (seconds >= 0 && seconds <= MAX_VISIBILITY_SECONDS) return Math.ceil(seconds)
  throw invalid(`A visibility timeout cannot be ${seconds} seconds.`, `Give 0 to ${MAX_VISIBILITY_SECONDS} (12 hours).`)
}

export function createReceive(queue: Queue, attributes: QueueAttributes): Receive {
  // A queue's own timeout of zero would leave no time to settle anything.
  const defaultSeconds = Number(attributes.VisibilityTimeout) || SQS_DEFAULT_VISIBILITY_SECONDS
  return {
    cost: `SQS has no true peek: each look raises the receive count${queue.fifo ? ' and briefly blocks the message group' : ''}.`,
    releaseScope: 'message',
    visibility: { defaultSeconds, maxSeconds: MAX_VISIBILITY_SECONDS },
    risks: ({ signal }) => risks(queue, signal),
    deadLetterRoute: async ({ signal }) => (await deadLetterQueue(queue, signal))?.name,
    async *take(options, ctx) {
      const seconds = checkedVisibility(options.visibilitySeconds ?? defaultSeconds)
      yield* new Take(queue, attributes.QueueArn, seconds).run(options, ctx)
    },
    settle: (deliveries, outcome, { signal }) => settle(queue, deliveries, outcome, signal),
    extend: async (deliveries, seconds) => extend(queue, deliveries, checkedVisibility(seconds)),
  }
}
