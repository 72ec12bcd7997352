import { ChangeMessageVisibilityBatchCommand, DeleteMessageBatchCommand } from '@aws-sdk/client-sqs'
import { Failure } from '../../../shared/model/errors.ts'
import { inBatches } from '../common/aws/batches.ts'
import { unless, voidLease } from '../common/failures.ts'
import { eachAccepted, failed } from '../common/results.ts'
import type { Delivery, ItemResult, Outcome } from '../contract.ts'
import { MAX_VISIBILITY_SECONDS, SqsDelivery } from './delivery.ts'
import { createPublish } from './publish.ts'
import { findQueue, type Queue, readAttributes, redrivePolicy } from './queue.ts'

type Operation = (deliveries: readonly SqsDelivery[]) => Promise<ItemResult[]>

/** Runs the operation on the deliveries whose handles are still good, and refuses the others. */
function whileValid(deliveries: readonly Delivery[], operation: Operation): Promise<ItemResult[]> {
  const accept = (delivery: Delivery): SqsDelivery => {
    if (!(delivery instanceof SqsDelivery)) throw voidLease('This message was not received from SQS.')
    const reason = delivery.staleness()
    if (reason) throw voidLease(reason)
    return delivery
  }
  return eachAccepted(deliveries, accept, operation)
}

function remove({ sqs, url }: Queue, deliveries: readonly SqsDelivery[]): Promise<ItemResult[]> {
  const action = 'sqs:DeleteMessage'
  return inBatches(deliveries, {
    context: sqs.context(action),
    request(batch) {
      const Entries = batch.map(({ handle }, index) => ({ Id: String(index), ReceiptHandle: handle.value }))
      return sqs.call(action, (client) => client.send(new DeleteMessageBatchCommand({ QueueUrl: url, Entries })))
    },
  })
}

/** The 12-hour cap runs from the receive, and asking for more fails. */
function secondsAllowed({ receivedAt }: SqsDelivery, seconds: number, now: number): number {
  return Math.max(0, Math.min(seconds, MAX_VISIBILITY_SECONDS - Math.ceil((now - receivedAt) / 1000) - 1))
}

async function hide({ sqs, url }: Queue, deliveries: readonly SqsDelivery[], seconds: number): Promise<ItemResult[]> {
  const action = 'sqs:ChangeMessageVisibility'
  const now = Date.now()
  const results = await inBatches(deliveries, {
    context: sqs.context(action),
    request(batch) {
      const Entries = batch.map((delivery, index) => ({
        Id: String(index),
        ReceiptHandle: delivery.handle.value,
        VisibilityTimeout: secondsAllowed(delivery, seconds, now),
      }))
      return sqs.call(action, (client) =>
        client.send(new ChangeMessageVisibilityBatchCommand({ QueueUrl: url, Entries })),
      )
    },
  })
  deliveries.forEach((delivery, index) => {
    if (results[index]?.ok) delivery.expiresAt = now + secondsAllowed(delivery, seconds, now) * 1000
  })
  return results
}

export async function deadLetterQueue(queue: Queue, signal: AbortSignal): Promise<Queue | undefined> {
  const policy = redrivePolicy((await unless(['forbidden'], readAttributes(queue, signal))) ?? {})
  return policy && unless(['not-found', 'forbidden'], findQueue(queue.sqs, policy.targetArn, signal))
}

/** SQS has no such call, so a copy is sent and confirmed before the original is deleted. */
async function deadLetter(
  queue: Queue,
  deliveries: readonly SqsDelivery[],
  signal: AbortSignal,
): Promise<ItemResult[]> {
  const target = await deadLetterQueue(queue, signal)
  if (!target)
    throw new Failure(
      'unroutable',
      `${queue.name} has no dead-letter queue.`,
      'Give it a redrive policy, or move the message.',
    )
  const publish = createPublish(target, {})
  const copies = deliveries.map(({ message }) => {
    const adapted = publish.adapt(message, 'sqs')
    if (!adapted.ok) throw Failure.from(adapted.error)
    return adapted.outgoing
  })
  const sent = await publish.send(copies, { signal })
  const confirmed = deliveries.filter((_, index) => sent[index]?.ok)
  const removed = (await whileValid(confirmed, (valid) => remove(queue, valid))).values()
  return sent.map((result) => {
    if (!result.ok) return result
    const removal = removed.next().value as ItemResult
    if (removal.ok) return removal
    const message = `A copy is in ${target.name}, but the original may still be here. ${removal.error.message}`
    return { ok: false, error: { ...removal.error, message } }
  })
}

export function settle(
  queue: Queue,
  deliveries: readonly Delivery[],
  outcome: Outcome,
  signal: AbortSignal,
): Promise<ItemResult[]> {
  return whileValid(deliveries, async (valid) => {
    const operations = {
      ack: () => remove(queue, valid),
      release: () => hide(queue, valid, 0),
      'dead-letter': () => deadLetter(queue, valid, signal).catch((error: unknown) => valid.map(() => failed(error))),
    }
    const results = await operations[outcome]()
    for (const [index, delivery] of valid.entries()) if (results[index]?.ok) delivery.markSettled()
    return results
  })
}

export function extend(queue: Queue, deliveries: readonly Delivery[], seconds: number): Promise<ItemResult[]> {
  return whileValid(deliveries, (valid) => hide(queue, valid, seconds))
}
