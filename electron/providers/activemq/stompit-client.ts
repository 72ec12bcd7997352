import type { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import stompit from 'stompit'

export type StompHeaders = Readonly<Record<string, string | undefined>>
export type IncomingFrame = Readable & { readonly headers: Readonly<Record<string, string | number>> }

/** The part of stompit's client that is used here, which its published types leave out. */
export interface StompitClient {
  connect(headers: StompHeaders, connected: (error: Error | null) => void): void
  sendFrame(command: string, headers: StompHeaders, options?: { onReceipt(): void }): Writable
  setCommandHandler(command: string, handler: (frame: IncomingFrame) => void): void
  on(event: 'error', listener: (error: Error) => void): void
  readonly _incoming: { _lineStringEncoding: string; _decode(text: string): string }
}

/** stompit's defaults are 64 headers of 1 KB, which one stack trace in a dead letter exceeds. */
const OPTIONS = { maxLineLength: 4 * 1024 * 1024, maxHeaders: 10_000, heartbeatDelayMargin: 20_000 }
const ESCAPES: Readonly<Record<string, string>> = { '\\n': '\n', '\\r': '\r', '\\c': ':', '\\\\': '\\' }
/** Outside Latin-1, so it cannot have come from the wire. */
const MARK = '\u0100'

export function createClient(socket: Socket): StompitClient {
  const Client = stompit.Client as unknown as new (socket: Socket, options: object) => StompitClient
  return new Client(socket, OPTIONS)
}

/**
 * Headers are untrusted. Left alone, stompit's parser damages a character that is split between two reads,
 * and throws at a stray backslash or a header named like an object's own methods.
 */
export function hardenParser({ _incoming: parser }: StompitClient): void {
  parser._lineStringEncoding = 'latin1'
  parser._decode = (text) =>
    (text in Object.prototype ? MARK : '') + text.replace(/\\[nrc\\]/g, (escaped) => ESCAPES[escaped] ?? escaped)
}

export function headersOf(frame: IncomingFrame): Map<string, string> {
  const decode = (text: string | number): string => Buffer.from(String(text).replace(MARK, ''), 'latin1').toString()
  return new Map(Object.entries(frame.headers).map(([name, value]) => [decode(name), decode(value)]))
}
