import { asBuffer } from '../../support/bytes.ts'

export function bodyAs(encoding: 'utf8' | 'base64', body: Uint8Array | null): string {
  return body ? asBuffer(body).toString(encoding) : ''
}
