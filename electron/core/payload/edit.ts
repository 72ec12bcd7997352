import { randomUUID } from 'node:crypto'
import type { Edit } from '../../../shared/commands/transfers.ts'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { isNumericType, stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import { EVERY, formatPath, type Path } from '../../../shared/model/path.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { rewrapper } from './decode.ts'
import type { Inspected } from './inspected.ts'
import { JSON_NUMBER, JsonText } from './json-text.ts'
import { parsePath, selectAll } from './path.ts'
import { compileTemplate } from './template.ts'

export interface Edited {
  readonly message: Message
  /** The decoded content, before and after. */
  readonly before: string
  readonly after: string
}

/** `copy` counts the copies from 1, for `{{n}}`. */
export type Editor = (original: Inspected, copy: number) => Edited

export function compileEdit({ content, set }: Edit): Editor {
  const assignments = set.map(({ path, value }) => ({ path: editablePath(path), fillIn: compileValue(value) }))
  return (original, copy) => {
    const before = original.decoded.text ?? ''
    let after = content ?? before
    let { message } = original
    const generated = { uuid: randomUUID(), now: new Date().toISOString(), n: String(copy) }
    for (const assignment of assignments) {
      const [root, ...path] = assignment.path
      const value = assignment.fillIn(original, generated)
      if (root === 'json') after = setInJson(after, path, value)
      else if (root === 'headers') message = { ...message, headers: setHeader(message.headers, String(path[0]), value) }
      else if (root === 'messageId') message = { ...message, properties: setHeader(message.properties, root, value) }
      else message = { ...message, [String(root)]: value }
    }
    if (after !== before) message = { ...message, body: withLayers(original, after), decoded: undefined }
    return { message, before, after }
  }
}

function editablePath(text: string): Path {
  const path = parsePath(text)
  const [root] = path
  const isField = path.length === 1 && ['correlationId', 'groupId', 'messageId'].includes(String(root))
  if (isField || (root === 'json' && path.length > 1) || (root === 'headers' && path.length === 2)) return path
  throw new Failure(
    'invalid-input',
    `"${text}" cannot be set.`,
    'Set json.FIELD, headers.NAME, correlationId, groupId or messageId.',
  )
}

type Generated = Readonly<Record<'uuid' | 'now' | 'n', string>>
type Filler = (original: Inspected, generated: Generated) => string

function compileValue(source: string): Filler {
  const fillers = source.split(/\{\{\s*(uuid|now|n)\s*\}\}/).map((piece, index): Filler => {
    if (index % 2) return (_, generated) => generated[piece as keyof Generated]
    const template = compileTemplate(piece)
    return (original) => {
      const { text, misses } = template.renderInput(original)
      if (misses[0]) throw new Failure('invalid-input', misses[0].explanation, 'Correct the path in the new value.')
      return text
    }
  })
  return (original, generated) => fillers.map((fill) => fill(original, generated)).join('')
}

function withLayers({ decoded }: Inspected, text: string): Buffer {
  const rewrap = rewrapper(decoded)
  if (!rewrap) {
    throw new Failure(
      'unsupported',
      'This body cannot be edited without changing more than the edit.',
      'Resend it as it is, or send a new message.',
    )
  }
  if (decoded.json && decoded.layers.length > 0 && tryParseJson(text) === undefined) {
    throw new Failure('invalid-input', 'The edit is not JSON, so its layers cannot be put back.', 'Correct the edit.')
  }
  try {
    return rewrap(text)
  } catch (error) {
    throw new Failure('invalid-input', `The edit does not fit the format: ${errorText(error)}`, 'Correct the edit.')
  }
}

function setInJson(document: string, path: Path, value: string): string {
  const refuse = (why: string): Failure =>
    new Failure(
      'invalid-input',
      `${formatPath(['json', ...path])} cannot be set: ${why}.`,
      'Correct the path, or filter this message out.',
    )
  if (tryParseJson(document) === undefined) throw refuse('the body does not hold JSON')

  const root = new JsonText(document)
  const spelled = (old?: JsonText): string =>
    old?.node.type === 'string' && !/^".*"$|^null$/s.test(value) ? JSON.stringify(value) : asJson(value)
  const existing = selectAll(root, path) as JsonText[]
  if (existing.length > 0) {
    let text = ''
    let copied = 0
    for (const old of existing) {
      text += document.slice(copied, old.node.offset) + spelled(old)
      copied = old.node.offset + old.node.length
    }
    return text + document.slice(copied)
  }

  const name = path.at(-1)
  const parent = selectAll(root, path.slice(0, -1)).at(-1) as JsonText | undefined
  if (parent?.node.type !== 'object' || typeof name !== 'string' || path.includes(EVERY)) {
    throw refuse(`${formatPath(['json', ...path.slice(0, -1)])} is not an object in this message`)
  }
  const last = parent.node.children?.at(-1)
  const at = last ? last.offset + last.length : parent.node.offset + 1
  return `${document.slice(0, at)}${last ? ',' : ''}${JSON.stringify(name)}:${spelled()}${document.slice(at)}`
}

function asJson(value: string): string {
  return tryParseJson(value) === undefined ? JSON.stringify(value) : value
}

/** A header keeps its type where the new value fits it. */
function setHeader(headers: readonly TypedHeader[], name: string, value: string): TypedHeader[] {
  if (!headers.some((header) => header.name === name)) return [...headers, stringHeader(name, value)]
  return headers.map((header) => {
    if (header.name !== name) return header
    if (header.type === 'boolean' && /^(true|false)$/.test(value)) return { ...header, value: value === 'true' }
    const keepsType = header.type === 'string' || (isNumericType(header.type) && JSON_NUMBER.test(value))
    return keepsType ? ({ ...header, value } as TypedHeader) : stringHeader(name, value)
  })
}
