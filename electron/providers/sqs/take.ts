import { ReceiveMessageCommand } from '@aws-sdk/client-sqs'
import { BATCH_SIZE, PARALLEL_REQUESTS } from '../common/aws/batches.ts'
import { unless } from '../common/failures.ts'
import type { Delivery, ReadCtx, TakeOptions } from '../contract.ts'
import { SqsDelivery } from './delivery.ts'
import { toMessage } from './message.ts'
import { type Queue, readAttributes, statsOf } from './queue.ts'

/**
 * A request is never aborted, since SQS may already have hidden messages for it.
 * A long wait is made of short ones instead, which bounds how long an abort takes.
 */
const LONG_POLL_SECONDS = 2

/** One run of receives. It shows each message once, however short the visibility timeout. */
export class Take {
  readonly #queue: Queue
  readonly #queueArn: string | undefined
  readonly #visibilitySeconds: number
  readonly #unsettled = new Map<string | undefined, SqsDelivery>()
  #repeats = 0

  constructor(queue: Queue, queueArn: string | undefined, visibilitySeconds: number) {
    this.#queue = queue
    this.#queueArn = queueArn
    this.#visibilitySeconds = visibilitySeconds
  }

  async *run({ max, waitSeconds }: TakeOptions, ctx: ReadCtx): AsyncIterable<Delivery[]> {
    const waitUntil = Date.now() + waitSeconds * 1000
    let taken = 0
    let requests = 1
    let pollSeconds = 0
    while (taken < max && !ctx.signal.aborted) {
      const repeatsBefore = this.#repeats
      const { deliveries, error } = await this.#round(Math.min(max - taken, requests * BATCH_SIZE), pollSeconds)
      taken += deliveries.length
      if (deliveries.length > 0) yield deliveries
      if (error) throw error
      requests = Math.min(PARALLEL_REQUESTS, Math.max(1, Math.floor(deliveries.length / BATCH_SIZE) * 5))
      const secondsLeft = taken === 0 ? Math.ceil((waitUntil - Date.now()) / 1000) : 0
      if (deliveries.length > 0) {
        pollSeconds = 0
      } else if (this.#repeats > repeatsBefore) {
        ctx.note('Stopped because messages began to come round again. A longer visibility timeout reaches further.')
        return
      } else if (secondsLeft > 0) {
        pollSeconds = Math.min(secondsLeft, LONG_POLL_SECONDS)
      } else if (pollSeconds > 0 || (await this.#isSurelyEmpty(ctx.signal))) {
        await this.#explainBlockedGroups(ctx)
        return
      } else {
        // A short poll asks only some of SQS's servers; a long one asks them all.
        pollSeconds = 1
      }
    }
  }

  /** FIFO order survives parallel requests, because a group with messages in one answer is withheld from the others. */
  async #round(count: number, pollSeconds: number): Promise<{ deliveries: Delivery[]; error?: unknown }> {
    const sizes = Array.from({ length: Math.ceil(count / BATCH_SIZE) }, (_, index) =>
      Math.min(BATCH_SIZE, count - index * BATCH_SIZE),
    )
    const answers = await Promise.allSettled(sizes.map((size) => this.#receive(size, pollSeconds)))
    return {
      deliveries: answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : [])),
      error: answers.find((answer) => answer.status === 'rejected')?.reason,
    }
  }

  async #receive(size: number, pollSeconds: number): Promise<Delivery[]> {
    const command = new ReceiveMessageCommand({
      QueueUrl: this.#queue.url,
      MaxNumberOfMessages: size,
      WaitTimeSeconds: pollSeconds,
      VisibilityTimeout: this.#visibilitySeconds,
      MessageAttributeNames: ['All'],
      MessageSystemAttributeNames: ['All'],
    })
    const sentAt = Date.now()
    const answer = await this.#queue.sqs.call('sqs:ReceiveMessage', (client) => client.send(command))
    // A long poll answers as soon as it has a message, so its timeout starts about then.
    const requestedAt = pollSeconds > 0 ? Math.max(sentAt, Date.now() - 250) : sentAt
    const origin = { queueArn: this.#queueArn, requestId: answer.$metadata.requestId }
    return (answer.Messages ?? []).flatMap((received) => {
      const id = received.MessageId
      const receipt = { handle: received.ReceiptHandle ?? '', requestedAt, visibilitySeconds: this.#visibilitySeconds }
      const earlier = this.#unsettled.get(id)
      if (earlier) {
        earlier.renew(receipt)
        this.#repeats++
        return []
      }
      const delivery = new SqsDelivery(toMessage(received, origin), receipt, () => this.#unsettled.delete(id))
      this.#unsettled.set(id, delivery)
      return [delivery]
    })
  }

  async #depth(signal: AbortSignal): Promise<number | undefined> {
    if (signal.aborted) return undefined
    return statsOf((await unless(['forbidden'], readAttributes(this.#queue, new AbortController().signal))) ?? {}).depth
  }

  /** AWS's counts trail by up to a minute; an emulator's are exact. */
  async #isSurelyEmpty(signal: AbortSignal): Promise<boolean> {
    return this.#queue.sqs.emulated && (await this.#depth(signal)) === 0
  }

  async #explainBlockedGroups(ctx: ReadCtx): Promise<void> {
    const waiting = this.#queue.fifo ? await this.#depth(ctx.signal) : 0
    if (!waiting) return
    const groups = [...new Set([...this.#unsettled.values()].map(({ message }) => message.groupId))]
    const held = groups.length > 0 ? ` Groups held here: ${groups.slice(0, 10).join(', ')}.` : ''
    ctx.note(
      `About ${waiting} more are waiting: a FIFO message group yields nothing while one of its messages is in flight.${held}`,
    )
  }
}
