/** The same memory, not a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}

export function bodyAs(encoding: 'utf8' | 'base64', body: Uint8Array | null): string {
  return body ? asBuffer(body).toString(encoding) : ''
}
