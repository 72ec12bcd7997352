import type { Message } from '../../../shared/model/message.ts'
import type { Delivery } from '../contract.ts'

export const MAX_VISIBILITY_SECONDS = 43_200

/** One receive of a message. Times run from the request, so they never outlast SQS's own. */
interface Receipt {
  readonly handle: string
  readonly requestedAt: number
  readonly visibilitySeconds: number
}

export class SqsDelivery implements Delivery {
  readonly message: Message
  handle = { kind: 'receiptHandle', value: '' }
  receivedAt = 0
  expiresAt = 0
  #settled = false
  readonly #onSettled: () => void

  constructor(message: Message, receipt: Receipt, onSettled: () => void) {
    this.message = message
    this.#onSettled = onSettled
    this.renew(receipt)
  }

  /** Each receive of a message outdates the handle of the one before. */
  renew({ handle, requestedAt, visibilitySeconds }: Receipt): void {
    this.handle = { kind: 'receiptHandle', value: handle }
    this.receivedAt = requestedAt
    this.expiresAt = requestedAt + visibilitySeconds * 1000
  }

  /** A receipt handle belongs to no socket. */
  lost(): undefined {
    return undefined
  }

  /** SQS answers OK to a stale handle and deletes nothing, so the refusal has to be ours. */
  staleness(): string | undefined {
    if (this.#settled) return 'This receive has already been settled.'
    if (Date.now() >= this.expiresAt) return 'The visibility timeout has run out, so its receipt handle is stale.'
    return undefined
  }

  markSettled(): void {
    this.#settled = true
    this.#onSettled()
  }
}
