import type { Problem } from '../../../shared/model/errors.ts'
import type { LeaseState, LeaseView } from '../../../shared/model/lease.ts'
import type { Delivery, Receive } from '../../providers/contract.ts'
import type { Caller } from '../call.ts'
import type { Opened } from '../places.ts'

export interface Terms {
  readonly owner: Caller
  readonly opened: Opened
  readonly seconds: number
  readonly autoExtend: boolean
  readonly capture?: string
  /** Any object that the leases of one receive share. */
  readonly batch: object
}

export interface Lease extends Omit<Terms, 'autoExtend'> {
  readonly id: string
  readonly receive: Receive
  readonly row?: number
  readonly messageId?: string
  readonly handleKind: string
  /** Dropped when the lease ends, and the body with it. */
  delivery?: Delivery
  state: LeaseState
  reason?: string
  expiresAt: number
  autoExtend: boolean
  /** Nothing of it was written out, because the template found nothing in it. */
  isBlank?: boolean
  /** It is to time out at the broker, even if we quit first. */
  isLeft?: boolean
  /** An extension that is on its way to the broker. */
  extending?: Promise<unknown>
}

export function leaseView({ id, state, reason, expiresAt, receive, autoExtend, handleKind, row }: Lease): LeaseView {
  return { id, state, reason, expiresAt, timer: receive.visibility ? 'broker' : 'ours', autoExtend, handleKind, row }
}

export function whyEnded({ state, reason }: Lease): Problem {
  const message =
    reason ??
    (state === 'settling'
      ? 'It is being settled already.'
      : `It has been ${state === 'acked' ? 'acknowledged' : state} already.`)
  const isGone = state === 'acked' || state === 'dead-lettered' || state === 'settling'
  return { code: 'lease-void', message, hint: isGone ? 'A lease settles only once.' : 'Receive the message again.' }
}

/** Says what was given in place of a lease, without repeating it: it may be a handle. */
export function whyUnknown(given: string, own: readonly Lease[]): Problem {
  const hint = 'Receive the message, and use the lease that this gives.'
  if (own.some(({ messageId }) => messageId === given)) {
    return {
      code: 'lease-void',
      message: 'That is a message id. It names a message, but only a receive can settle one.',
      hint,
    }
  }
  if (own.some(({ delivery }) => delivery?.handle.value === given)) {
    return { code: 'lease-void', message: 'That is the broker’s handle. Messages are settled by their lease.', hint }
  }
  return {
    code: 'lease-void',
    message:
      'That is no lease of yours. A message id, an old handle or another receiver’s handle cannot settle a message.',
    hint,
  }
}
