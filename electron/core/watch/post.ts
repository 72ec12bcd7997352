import { errorText, Failure } from '../../../shared/model/errors.ts'
import { tryParseJson } from '../payload/json-text.ts'
import { oneLine } from '../payload/preview.ts'

const ANSWER_BYTES = 1024 * 1024

export interface Answer {
  /** For the tick log. */
  readonly text: string
  accepts(messageId: string | undefined): boolean
}

/** Production payloads must not leave the machine through a mistyped address. */
export function checkHandlerUrl(url: string): void {
  const { protocol, hostname } = new URL(url)
  if (/^https?:$/.test(protocol) && /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname)) return
  throw new Failure(
    'invalid-input',
    'A watch posts only to a handler on this machine.',
    'Use an address like http://127.0.0.1:3000/.',
  )
}

export async function post(url: string, json: string, signal: AbortSignal): Promise<Answer> {
  try {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(url, { method: 'POST', body: json, headers, redirect: 'manual', signal })
    const chunks: Uint8Array[] = []
    let bytes = 0
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk)
      bytes += chunk.length
      if (bytes > ANSWER_BYTES) break
    }
    const body = Buffer.concat(chunks).toString()
    const failed = failedItems(body)
    return { text: oneLine(`${response.status} ${body}`.trim()), accepts: (id) => response.ok && !failed.has(id) }
  } catch (error) {
    return { text: `No answer: ${errorText((error as Error).cause ?? error)}`, accepts: () => false }
  }
}

/** A Lambda handler answers with success, and lists the messages of the batch that failed. */
function failedItems(body: string): Set<unknown> {
  const { batchItemFailures } = (tryParseJson(body) ?? {}) as { batchItemFailures?: unknown }
  return new Set(Array.isArray(batchItemFailures) ? batchItemFailures.map((item) => String(item?.itemIdentifier)) : [])
}
