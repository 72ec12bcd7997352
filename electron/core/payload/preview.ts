import { asBuffer } from '../../support/bytes.ts'
import type { Inspected } from './inspected.ts'

const CHARACTERS = 240

export function oneLine(text: string): string {
  const line = text.slice(0, CHARACTERS * 4).replace(/\s*[\r\n]\s*/g, ' ')
  return text.length > CHARACTERS * 4 || line.length > CHARACTERS
    ? `${line.slice(0, CHARACTERS).toWellFormed()}…`
    : line
}

/** The start of the decoded content, on one line. */
export function preview({ message, decoded }: Inspected): string {
  if (message.unreadable) return `(${message.unreadable})`
  if (decoded.kind === 'empty') return '(empty)'
  if (decoded.text !== undefined) return oneLine(decoded.text)
  if (message.body === null) return '(no body)'
  const bytes = asBuffer(decoded.layers.at(-1)?.inner ?? message.body)
  return bytes.toString('hex', 0, 32).replace(/..\B/g, '$& ') + (bytes.length > 32 ? ' …' : '')
}
