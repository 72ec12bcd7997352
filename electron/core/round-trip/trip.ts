import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import type { Opened } from '../places.ts'

export const PATIENCE_SECONDS = 15
export const EARLIER_FAILURE = 'An earlier step failed.'

export interface Trip {
  readonly call: Call
  readonly opened: Opened
  isMarked(message: Message): boolean
  publish(): Promise<string>
  /** Says whether it passed. */
  step(name: string, work: () => Promise<string>): Promise<boolean>
  skip(name: string, reason: string): void
}

export function neverCame(hint: string): Failure {
  return new Failure('timeout', `The test message did not arrive within ${PATIENCE_SECONDS} s.`, hint)
}
