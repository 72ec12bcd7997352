import { isUtf8 } from 'node:buffer'

import { asBuffer } from '../../support/bytes.ts'

export interface Spelled {
  readonly text: string
  readonly encoding: 'utf8' | 'base64'
}

/** Text from which exactly these bytes can be had again. */
export function spell(bytes: Uint8Array): Spelled {
  const encoding = isUtf8(bytes) ? 'utf8' : 'base64'
  return { text: asBuffer(bytes).toString(encoding), encoding }
}
