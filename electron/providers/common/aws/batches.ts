import pMap from 'p-map'
import type { ItemResult } from '../../contract.ts'
import { outcomeUnknown } from '../failures.ts'
import { failed, unconfirmed } from '../results.ts'
import { type CallContext, serviceFailure } from './errors.ts'

export const BATCH_SIZE = 10
export const PARALLEL_REQUESTS = 25

export interface BatchAnswer {
  readonly Successful?: readonly { readonly Id?: string; readonly MessageId?: string }[]
  readonly Failed?: readonly { readonly Id?: string; readonly Code?: string; readonly Message?: string }[]
}

export interface BatchCall<Item> {
  readonly context: CallContext
  /** The limit on the items' combined size, where a batch has one. */
  readonly size?: { readonly max: number; of(item: Item): number }
  /** Each entry's `Id` must be its index. */
  request(items: readonly Item[]): Promise<BatchAnswer>
}

function split<Item>(items: readonly Item[], size: BatchCall<Item>['size']): Item[][] {
  const batches: Item[][] = []
  let room = 0
  for (const item of items) {
    const bytes = size?.of(item) ?? 0
    const last = batches.at(-1)
    if (last && last.length < BATCH_SIZE && bytes <= room) {
      last.push(item)
    } else {
      batches.push([item])
      room = size?.max ?? 0
    }
    room -= bytes
  }
  return batches
}

async function resultsOf<Item>(items: readonly Item[], call: BatchCall<Item>): Promise<ItemResult[]> {
  try {
    const { Successful = [], Failed = [] } = await call.request(items)
    return items.map((_, index) => {
      const success = Successful.find(({ Id }) => Id === String(index))
      if (success) return success.MessageId ? { ok: true, id: success.MessageId } : { ok: true }
      const entry = Failed.find(({ Id }) => Id === String(index))
      if (!entry) return failed(outcomeUnknown('The answer left this message out.'))
      return failed(serviceFailure(entry.Code ?? '', entry.Message ?? '', call.context))
    })
  } catch (error) {
    return items.map(() => unconfirmed(error))
  }
}

/** Several batch requests at once, with one result for each item, since a batch can partly fail under HTTP 200. */
export async function inBatches<Item>(items: readonly Item[], call: BatchCall<Item>): Promise<ItemResult[]> {
  const batches = split(items, call.size)
  return (await pMap(batches, (batch) => resultsOf(batch, call), { concurrency: PARALLEL_REQUESTS })).flat()
}
