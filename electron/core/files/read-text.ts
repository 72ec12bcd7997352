import { createReadStream } from 'node:fs'
import { TextDecoder } from 'node:util'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { fileFailure } from './file-errors.ts'

/** Strict, since a guessed or replaced character would alter a body. */
export async function* readTextChunks(file: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined
  try {
    for await (const bytes of createReadStream(file, { highWaterMark: 1024 * 1024 })) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true })
      yield decoder.decode(bytes, { stream: true })
    }
    decoder?.decode()
  } catch (error) {
    throw fileFailure(error, file, 'read')
  }
}

export async function readText(file: string): Promise<string> {
  let text = ''
  for await (const chunk of readTextChunks(file)) text = withinLimit(text + chunk, file)
  return text
}

export function withinLimit(text: string, subject: string): string {
  if (text.length <= LIMITS.importDocumentBytes) return text
  throw new Failure(
    'too-large',
    `${subject} is larger than the limit of ${LIMITS.importDocumentBytes / 2 ** 20} MiB.`,
    'Split it, or write one message a line.',
  )
}
