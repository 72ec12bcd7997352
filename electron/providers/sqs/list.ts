import { paginateListDeadLetterSourceQueues, paginateListQueues } from '@aws-sdk/client-sqs'
import pMap from 'p-map'
import type { Destination } from '../../../shared/model/destination.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { PARALLEL_REQUESTS } from '../common/aws/batches.ts'
import { unless } from '../common/failures.ts'
import { nameInUrl, type Queue, queueAt, readAttributes, redrivePolicy, type Sqs, statsOf } from './queue.ts'

/** Without a page size, SQS stops at 1,000 and gives no token for more. */
const pageSize = 1000

async function destinationOf(queue: Queue, signal: AbortSignal): Promise<Destination> {
  const attributes = (await unless(['forbidden', 'not-found', 'throttled'], readAttributes(queue, signal))) ?? {}
  const policy = redrivePolicy(attributes)
  return {
    name: queue.name,
    kind: 'queue',
    ...statsOf(attributes),
    badges: queue.fifo ? ['FIFO'] : [],
    deadLetterTo: policy && nameInArn(policy.targetArn),
  }
}

export async function listQueues(sqs: Sqs, signal: AbortSignal): Promise<Destination[]> {
  const pages = await sqs.call('sqs:ListQueues', (client) =>
    Array.fromAsync(paginateListQueues({ client, pageSize }, {}, { abortSignal: signal })),
  )
  const queues = pages.flatMap((page) => page.QueueUrls ?? []).map((url) => queueAt(sqs, url))
  const destinations = await pMap(queues, (queue) => destinationOf(queue, signal), { concurrency: PARALLEL_REQUESTS })
  const deadLetterQueues = new Set(destinations.map(({ deadLetterTo }) => deadLetterTo))
  return destinations.map((destination) => ({
    ...destination,
    holdsDeadLetters: deadLetterQueues.has(destination.name),
  }))
}

export async function deadLetterSources({ sqs, url }: Queue, abortSignal: AbortSignal): Promise<string[]> {
  try {
    const pages = await sqs.call('sqs:ListDeadLetterSourceQueues', (client) =>
      Array.fromAsync(paginateListDeadLetterSourceQueues({ client, pageSize }, { QueueUrl: url }, { abortSignal })),
    )
    return pages.flatMap((page) => page.queueUrls ?? []).map(nameInUrl)
  } catch (error) {
    // Without that permission, the redrive policies say the same.
    const queues = await listQueues(sqs, abortSignal).catch(() => Promise.reject(error))
    return queues.filter(({ deadLetterTo }) => deadLetterTo === nameInUrl(url)).map(({ name }) => name)
  }
}
