import { isUtf8 } from 'node:buffer'

/** A view of the same memory. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}

export interface Spelled {
  readonly text: string
  readonly encoding: 'utf8' | 'base64'
}

/** Text from which exactly these bytes can be had again. */
export function spell(bytes: Uint8Array): Spelled {
  const encoding = isUtf8(bytes) ? 'utf8' : 'base64'
  return { text: asBuffer(bytes).toString(encoding), encoding }
}
