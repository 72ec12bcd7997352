import { styleText } from 'node:util'
import { toStdout } from './stdout.ts'

/** Control characters, and those that reorder text, could let a message redraw the screen. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

// With nobody left to tell, a closed stderr is no reason to stop.
process.stderr.on('error', () => undefined)

/** The escapes are JSON's own, so a line of JSON keeps its meaning. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Resolves once the system has the lines. Into a pipe or a file, `exact` lines go unchanged. */
export function writeLines(lines: readonly string[], { exact = false } = {}): Promise<void> {
  return toStdout(exact && !process.stdout.isTTY ? lines : lines.map(harmless))
}

let hasStatusLine = false

/** A line on stderr. Colour follows NO_COLOR and whether it is a terminal. */
export function say(text: string, colour?: 'red' | 'yellow' | 'dim'): void {
  showStatus('')
  const safe = harmless(text)
  process.stderr.write(`${colour ? styleText(colour, safe, { stream: process.stderr }) : safe}\n`)
}

/** A line that the next one overwrites, shown only where a person is watching and no message is being printed. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || (!text && !hasStatusLine)) return
  process.stderr.write(`\r${text}\u001b[K`)
  hasStatusLine = text !== ''
}
