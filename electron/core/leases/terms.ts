import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Receive } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import type { Opened } from '../places.ts'
import { capability } from '../places.ts'
import { numeral } from '../wording.ts'

const LONGEST_HOLD_SECONDS = 12 * 3_600

export function holdLimits({ visibility }: Receive): { defaultSeconds: number; maxSeconds: number } {
  return visibility ?? { defaultSeconds: LIMITS.holdSeconds, maxSeconds: LONGEST_HOLD_SECONDS }
}

export function holdSeconds(receive: Receive, asked: number | undefined): number {
  const { defaultSeconds, maxSeconds } = holdLimits(receive)
  // A queue's own timeout may be 0, which would void every lease at once.
  if (asked === undefined) return defaultSeconds || 30
  if (asked <= maxSeconds) return asked
  throw new Failure(
    'invalid-input',
    `A message can be held for ${numeral(maxSeconds)} seconds at most.`,
    'Ask for less.',
  )
}

export async function deadLetterRoute(call: Call, opened: Opened): Promise<string> {
  const route = await capability(opened, 'receive').deadLetterRoute?.(call)
  if (route) return route
  throw new Failure(
    'unsupported',
    `${opened.endpoint.name} has no dead-letter route that is known to reach a queue, so the message could be lost.`,
    'Give it a dead-letter queue, or move the message to one.',
  )
}
