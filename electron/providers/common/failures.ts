import { type ErrorCode, Failure, isFailure } from '../../../shared/model/errors.ts'

export function invalid(message: string, hint: string): Failure {
  return new Failure('invalid-input', message, hint)
}

export function voidLease(reason: string): Failure {
  return new Failure('lease-void', reason, 'Receive the message again.')
}

export function outcomeUnknown(cause: string): Failure {
  return new Failure(
    'timeout',
    `${cause} The broker may or may not have carried this out.`,
    'Look at the destination before trying again.',
  )
}

/** Resolves to `undefined` where a read fails with one of these codes, for facts that are good to have. */
export async function unless<T>(codes: readonly ErrorCode[], read: Promise<T>): Promise<T | undefined> {
  try {
    return await read
  } catch (error) {
    if (isFailure(error, ...codes)) return undefined
    throw error
  }
}

export const HELD_BACK = new Failure(
  'broker',
  'Not sent, because an earlier message of its group or key failed and this one would overtake it.',
  'Fix that message, then send both again.',
)
