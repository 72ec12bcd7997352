import type { Problem } from './errors.ts'

export type LeaseState = 'held' | 'settling' | 'acked' | 'released' | 'dead-lettered' | 'expired' | 'lost' | 'unknown'

export interface LeaseView {
  readonly id: string
  readonly state: LeaseState
  /** Why it ended, for `expired`, `lost` and `unknown`. */
  readonly reason?: string
  readonly expiresAt: number
  /** Whose clock `expiresAt` is: the broker's visibility timeout, or our own hold timer. */
  readonly timer: 'broker' | 'ours'
  readonly autoExtend: boolean
  readonly handleKind: string
  /** The capture row that shows this delivery. */
  readonly row?: number
}

export interface LeaseResult {
  readonly lease: string
  readonly state?: LeaseState
  readonly error?: Problem
}
