import { expect } from 'vitest'
import type { ItemResult } from '../../electron/providers/contract.ts'
import type { Message, Outgoing } from '../../shared/model/message.ts'

export const textOf = (item: { body: Uint8Array | null } | { message: Message }) =>
  Buffer.from(('message' in item ? item.message : item).body).toString()
export const outgoing = (body: string | Uint8Array, extra: Partial<Outgoing> = {}) => ({
  body: Buffer.from(body),
  headers: [],
  properties: [],
  ...extra,
})
export const codesOf = (results: ItemResult[]) => results.map((result) => (result.ok ? 'ok' : result.error.code))
export const expectAllOk = (results: ItemResult[]) => expect(results.filter((result) => !result.ok)).toEqual([])
