import type { ItemResult } from '../../contract.ts'
import { failed, unconfirmed } from '../results.ts'
import type { RedisLink } from './link.ts'

/** The result of a write that gives an id. One whose answer was lost may still have happened. */
export async function sent(link: RedisLink, write: () => Promise<string | undefined>): Promise<ItemResult> {
  if (link.life.failure) return failed(link.life.failure)
  try {
    return { ok: true, id: await write() }
  } catch (error) {
    return unconfirmed(error)
  }
}
