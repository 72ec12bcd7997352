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

/** One result for each item, in order: a refusal where `accept` throws, and else what `run` gives for it. */
export async function eachAccepted<Item, Accepted>(
  items: readonly Item[],
  accept: (item: Item) => Accepted,
  run: (accepted: readonly Accepted[]) => Promise<readonly ItemResult[]>,
): Promise<ItemResult[]> {
  const accepted: Accepted[] = []
  const refusals = items.map((item) => {
    try {
      accepted.push(accept(item))
      return undefined
    } catch (error) {
      return failed(error)
    }
  })
  const results = (accepted.length > 0 ? await run(accepted) : []).values()
  return refusals.map((refusal) => refusal ?? (results.next().value as ItemResult))
}

/** The same, for items that are settled by their owners, such as the channels that received them. */
export async function byOwner<Item, Owner>(
  items: readonly Item[],
  ownerOf: (item: Item) => Owner,
  run: (owner: Owner, items: readonly Item[]) => Promise<readonly ItemResult[]>,
): Promise<ItemResult[]> {
  const groups = [...Map.groupBy(items, ownerOf)]
  const settled = await Promise.all(
    groups.map(async ([owner, members]) => [owner, (await run(owner, members)).values()] as const),
  )
  const results = new Map(settled)
  return items.map((item) => results.get(ownerOf(item))?.next().value as ItemResult)
}
