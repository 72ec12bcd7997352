import { PurgeQueueCommand, StartMessageMoveTaskCommand } from '@aws-sdk/client-sqs'
import type { AwsAccount } from '../common/aws/account.ts'
import { invalid } from '../common/failures.ts'
import type { Endpoint } from '../contract.ts'
import { describeQueue } from './describe.ts'
import { diagnoseQueue } from './diagnose.ts'
import { deadLetterSources } from './list.ts'
import { oldestAgeSeconds } from './neighbours.ts'
import { createPublish } from './publish.ts'
import { findQueue, type Queue, type QueueAttributes, readAttributes, statsOf } from './queue.ts'
import { createReceive } from './receive.ts'

const MAX_MOVES_PER_SECOND = 500

async function startMoveTask(
  queue: Queue,
  target: string | undefined,
  perSecond: number | undefined,
  signal: AbortSignal,
): Promise<string> {
  if (perSecond !== undefined && (perSecond < 1 || perSecond > MAX_MOVES_PER_SECOND)) {
    throw invalid(`A move task cannot run at ${perSecond} messages a second.`, `Give 1 to ${MAX_MOVES_PER_SECOND}.`)
  }
  if ((await deadLetterSources(queue, signal)).length === 0) {
    throw invalid(
      `SQS moves only from a dead-letter queue, and ${queue.name} is not one.`,
      'Move the messages from here instead.',
    )
  }
  const arnOf = async (of: Queue): Promise<string | undefined> => (await readAttributes(of, signal)).QueueArn
  const command = new StartMessageMoveTaskCommand({
    SourceArn: await arnOf(queue),
    DestinationArn: target === undefined ? undefined : await arnOf(await findQueue(queue.sqs, target, signal)),
    MaxNumberOfMessagesPerSecond: perSecond && Math.floor(perSecond),
  })
  await queue.sqs.call('sqs:StartMessageMoveTask', (client) => client.send(command))
  return `SQS is moving the messages of ${queue.name} to ${target ?? 'their source queues'}. They get new IDs.`
}

/** `attributes` is empty for an identity that may not read them. */
export function queueEndpoint(account: AwsAccount, queue: Queue, attributes: QueueAttributes): Endpoint {
  return {
    name: queue.name,
    kind: 'queue',
    orderedGroups: queue.fifo,
    receive: createReceive(queue, attributes),
    publish: createPublish(queue, attributes),
    async stats({ thorough }, { signal }) {
      const stats = statsOf(await readAttributes(queue, signal))
      if (!thorough) return stats
      return { ...stats, oldestAgeSeconds: await oldestAgeSeconds(account, queue, signal).catch(() => undefined) }
    },
    describe: ({ signal }) => describeQueue(account, queue, signal),
    async purge() {
      await queue.sqs.call('sqs:PurgeQueue', (client) => client.send(new PurgeQueueCommand({ QueueUrl: queue.url })))
    },
    deadLetterSources: ({ signal }) => deadLetterSources(queue, signal),
    handOver: ({ target, perSecond }, { signal }) => startMoveTask(queue, target, perSecond, signal),
    diagnose: (evidence, { signal }) => diagnoseQueue(account, queue, evidence, signal),
  }
}
