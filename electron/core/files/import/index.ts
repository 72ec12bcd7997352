import { Failure } from '../../../../shared/model/errors.ts'
import { readTextChunks } from '../read-text.ts'
import type { Stored } from '../record.ts'
import { csvMessages } from './csv.ts'
import { jsonMessages } from './json.ts'

const BATCH_COUNT = 500
const BATCH_BYTES = 4 * 1024 * 1024

/** Every message in a file of any kind that import takes. A bad line fails with its number. */
export async function* readMessages(file: string, note: (text: string) => void): AsyncGenerator<Stored[]> {
  const chunks = readTextChunks(file)
  const head: string = (await chunks.next()).value ?? ''
  async function* text(): AsyncGenerator<string> {
    yield head
    yield* chunks
  }
  const isJson =
    /\.(json|ndjson|jsonl)$/i.test(file) || !head.trim() || (!/\.[ct]sv$/i.test(file) && /^\s*[[{]/.test(head))
  let batch: Stored[] = []
  let bytes = 0
  let isEmpty = true
  try {
    for await (const stored of isJson ? jsonMessages(text()) : csvMessages(head, text(), note)) {
      isEmpty = false
      batch.push(stored)
      bytes += stored.message.body?.length ?? 0
      if (batch.length < BATCH_COUNT && bytes < BATCH_BYTES) continue
      yield batch
      batch = []
      bytes = 0
    }
  } catch (error) {
    if (!(error instanceof Failure) || error.message.startsWith(file)) throw error
    throw new Failure(error.code, `${file}: ${error.message}`, error.hint)
  } finally {
    await chunks.return(undefined)
  }
  if (batch.length > 0) yield batch
  if (isEmpty) note(`${file} holds no messages.`)
}
