import { Failure, type Problem, toProblem } from '../../../shared/model/errors.ts'
import type { ItemResult } from '../contract.ts'

export const OK: ItemResult = { ok: true }

export function failed(error: unknown): { readonly ok: false; readonly error: Problem } {
  return { ok: false, error: toProblem(error) }
}

export function voidLease(reason: string): Failure {
  return new Failure('lease-void', reason, 'Receive the message again.')
}

/** Resolves to `undefined` where a read fails with one of these codes, for facts that are good to have. */
export async function unless<T>(codes: readonly Problem['code'][], read: Promise<T>): Promise<T | undefined> {
  try {
    return await read
  } catch (error) {
    if (error instanceof Failure && codes.includes(error.code)) return undefined
    throw error
  }
}
