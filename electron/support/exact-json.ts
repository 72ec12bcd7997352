import { asBuffer } from './bytes.ts'

function writeMember(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key]
  if (original instanceof Uint8Array) return asBuffer(original).toString('base64')
  if (typeof value === 'bigint') return JSON.rawJSON(String(value))
  if (value instanceof Map) return Object.fromEntries(value)
  if (value instanceof Set) return [...value]
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value
}

/** JSON text in which a BigInt keeps every digit, and bytes are base64. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, writeMember)
}

function readMember(_key: string, value: unknown, context?: { source?: string }): unknown {
  const digits = context?.source ?? ''
  return typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(digits) ? BigInt(digits) : value
}

/** An integer that a Number would round becomes a BigInt. */
export function parseExactJson(text: string): unknown {
  return JSON.parse(text, readMember)
}
