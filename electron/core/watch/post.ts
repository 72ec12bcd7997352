import { errorText, Failure } from '../../../shared/model/errors.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { oneLine } from '../payload/preview.ts'

const ANSWER_BYTES = 1024 * 1024

type MessageId = string | undefined

export interface Answer {
  /** For the tick log. */
  readonly text: string
  /** The ids among those posted that the handler did not take. */
  readonly refused: ReadonlySet<MessageId>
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

export async function post(url: string, json: string, ids: readonly MessageId[], signal: AbortSignal): Promise<Answer> {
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
    const isSuccess = response.ok && !response.headers.has('x-amz-function-error')
    return {
      text: oneLine(`${response.status} ${body}`.trim()),
      refused: new Set(isSuccess ? lambdaFailures(body, ids) : ids),
    }
  } catch (error) {
    return { text: `No answer: ${errorText((error as Error).cause ?? error)}`, refused: new Set(ids) }
  }
}

/** Lambda and its emulators answer 200 also when the function threw, timed out, or failed part of a batch. */
function lambdaFailures(body: string, ids: readonly MessageId[]): readonly MessageId[] {
  const { errorType, errorMessage, batchItemFailures } = (tryParseJson(body) ?? {}) as Record<string, unknown>
  if ((errorType && errorMessage !== undefined) || body.startsWith('Task timed out after ')) return ids
  if (batchItemFailures === undefined || batchItemFailures === null) return []
  // A failure that names none of the messages may be about any of them.
  if (!Array.isArray(batchItemFailures)) return ids
  const failed = batchItemFailures.map((item) => String(item?.itemIdentifier))
  return new Set(failed).isSubsetOf(new Set(ids)) ? failed : ids
}
