import { isFailure, type Problem, toProblem } from '../../../shared/model/errors.ts'
import type { ItemResult } from '../contract.ts'
import { HELD_BACK, outcomeUnknown } from './failures.ts'

export const OK: ItemResult = { ok: true }

export function failed(error: unknown): { readonly ok: false; readonly error: Problem } {
  return { ok: false, error: toProblem(error) }
}

/** The result of a request that was written. If the link dropped before the answer, it may have been carried out. */
export function unconfirmed(error: unknown): ItemResult {
  return failed(isFailure(error, 'unreachable') ? outcomeUnknown(error.message) : error)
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

/** For a batch that is too large, or that is refused whole over one item. None overtakes a failed one with its key. */
export async function inHalves<Item>(
  items: readonly Item[],
  run: (half: readonly Item[]) => Promise<ItemResult[]>,
  keyOf: (item: Item) => string | undefined = () => undefined,
): Promise<ItemResult[]> {
  const head = items.slice(0, Math.ceil(items.length / 2))
  const results = await run(head)
  const failedKeys = new Set(head.filter((_, index) => !results[index]?.ok).flatMap((item) => keyOf(item) ?? []))
  const inTurn = (item: Item): Item => {
    const key = failedKeys.size > 0 ? keyOf(item) : undefined
    if (key !== undefined && failedKeys.has(key)) throw HELD_BACK
    return item
  }
  return [...results, ...(await eachAccepted(items.slice(head.length), inTurn, run))]
}
