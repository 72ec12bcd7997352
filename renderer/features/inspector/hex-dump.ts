/** Narrow enough for the inspector at its default width. */
const BYTES_PER_LINE = 8

export function hexDump(bytes: Uint8Array, firstOffset: number): string {
  const lines: string[] = []
  for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
    const line = [...bytes.subarray(at, at + BYTES_PER_LINE)]
    const hex = line.map((byte) => byte.toString(16).padStart(2, '0')).join(' ')
    const letters = line.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.')).join('')
    lines.push(`${(firstOffset + at).toString(16).padStart(8, '0')}  ${hex.padEnd(BYTES_PER_LINE * 3)} ${letters}`)
  }
  return lines.join('\n')
}
