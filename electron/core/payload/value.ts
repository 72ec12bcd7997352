import { compactJson, JsonText } from './json-text.ts'

/** JSON in which some parts are still the text that they were sent as. */
export type Value = string | number | boolean | null | JsonText | readonly Value[] | ValueObject
export type ValueObject = { readonly [key: string]: Value | undefined }

export type ValueKind = 'string' | 'number' | 'boolean' | 'null' | 'array' | 'object'

export function kindOf(value: Value): ValueKind {
  if (value instanceof JsonText) return value.node.type as ValueKind
  if (value === null) return 'null'
  return Array.isArray(value) ? 'array' : (typeof value as ValueKind)
}

export function entriesOf(value: Value): [key: string | number, value: Value][] {
  if (value instanceof JsonText) return value.entries()
  if (Array.isArray(value)) return [...value.entries()]
  if (value === null || typeof value !== 'object') return []
  return Object.entries(value).filter((entry): entry is [string, Value] => entry[1] !== undefined)
}

/** One line of JSON. */
export function writeJson(value: Value): string {
  if (value === null || typeof value !== 'object') return JSON.stringify(value)
  if (value instanceof JsonText) {
    const { text } = value
    return text.includes('\n') || text.includes('\r') ? compactJson(text) : text
  }
  if (Array.isArray(value)) return `[${value.map(writeJson).join(',')}]`
  let members = ''
  for (const key in value) {
    const member = (value as ValueObject)[key]
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${writeJson(member)}`
  }
  return `{${members}}`
}

/** A string as itself, and anything else as JSON. */
export function textOf(value: Value): string {
  if (typeof value === 'string') return value
  return value instanceof JsonText && value.node.type === 'string' ? value.node.value : writeJson(value)
}
