import { type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { errorText, Failure } from '../../../../shared/model/errors.ts'
import { LIMITS } from '../../../../shared/model/limits.ts'
import { tryParseJson } from '../../../support/try-parse-json.ts'
import { compactJson, JsonText, nestsDeeperThan } from '../../payload/json-text.ts'
import { withinLimit } from '../read-text.ts'
import type { Stored } from '../record.ts'
import { badLine, exactBytes, imported } from './imported.ts'
import { recognise } from './known-forms.ts'

interface Line {
  readonly number: number
  readonly text: string
}

/** One JSON value a line, streamed; or one document, of which an array is a list of messages. */
export async function* jsonMessages(chunks: AsyncIterable<string>): AsyncGenerator<Stored> {
  const lines = filledLines(chunks)
  const first: Line | undefined = (await lines.next()).value
  const second: Line | undefined = (await lines.next()).value
  if (!first) return
  if (second && tryParseJson(first.text) !== undefined) {
    yield* lineMessages(first)
    yield* lineMessages(second)
    for await (const line of lines) yield* lineMessages(line)
    return
  }

  let document = '\n'.repeat(first.number - 1) + first.text
  let last = first.number
  const add = ({ number, text }: Line): void => {
    document = withinLimit(document + '\n'.repeat(number - last) + text, 'The JSON document')
    last = number
  }
  if (second) add(second)
  for await (const line of lines) add(line)
  // A broken first line of several would otherwise be blamed on the line after it.
  const isLineByLine = second && first.text.length > 1 && /^\{.*\}$/s.test(second.text) && first.text.startsWith('{')
  if (tryParseJson(document) === undefined) throw isLineByLine ? notJson(first) : notJson({ number: 1, text: document })
  yield* documentMessages(document)
}

async function* filledLines(chunks: AsyncIterable<string>): AsyncGenerator<Line> {
  let number = 0
  let partial = ''
  let afterReturn = false
  for await (const chunk of chunks) {
    const pieces = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(/\r\n|\r|\n/)
    afterReturn = chunk.endsWith('\r')
    const rest = pieces.pop() as string
    for (const piece of pieces) {
      const text = (partial + piece).trim()
      partial = ''
      number++
      if (text) yield { number, text }
    }
    partial = withinLimit(partial + rest, `Line ${number + 1}`)
  }
  if (partial.trim()) yield { number: number + 1, text: partial.trim() }
}

function lineMessages(line: Line): Stored[] {
  if (tryParseJson(line.text) === undefined) throw notJson(line)
  return valueMessages(line.text, () => line.number)
}

function* documentMessages(document: string): Generator<Stored> {
  const lineAt = (offset: number): number => document.slice(0, offset).split('\n').length
  if (nestsDeeperThan(document, LIMITS.jsonDepth)) throw badLine(1, `it nests deeper than ${LIMITS.jsonDepth} levels.`)
  const root = new JsonText(document)
  const items = root.node.type === 'array' ? root.entries().map(([, item]) => item) : [root]
  for (const { text, node } of items) {
    // The line breaks and indentation are the file's layout, not the body's.
    yield* valueMessages(text.includes('\n') ? compactJson(text) : text, () => lineAt(node.offset))
  }
}

function valueMessages(text: string, line: () => number): Stored[] {
  const value: unknown = JSON.parse(text)
  try {
    return recognise(value, text) ?? [imported({ body: exactBytes(typeof value === 'string' ? value : text, 'utf8') })]
  } catch (error) {
    if (error instanceof Failure) throw badLine(line(), error.message, error.hint)
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined
    throw badLine(line(), issue ? `${issue.path.join('.')}: ${issue.message}.` : errorText(error))
  }
}

function notJson({ number, text }: Line): Failure {
  if (nestsDeeperThan(text, LIMITS.jsonDepth)) return badLine(number, 'it is not JSON.')
  const errors: ParseError[] = []
  parseTree(text, errors, { disallowComments: true })
  const before = text.slice(0, errors[0]?.offset).split('\n')
  const cause = printParseErrorCode(errors[0]?.error ?? 1).replace(/\B[A-Z]/g, ' $&')
  return badLine(
    number + before.length - 1,
    `it is not JSON (${cause.toLowerCase()} at character ${(before.at(-1) as string).length + 1}).`,
  )
}
