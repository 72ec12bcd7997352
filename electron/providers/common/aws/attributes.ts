import { isNumericType, type TypedHeader, valueText } from '../../../../shared/model/headers.ts'
import { bodyAs } from '../bytes.ts'
import { invalid } from '../failures.ts'

// SQS and SNS have the same message attributes and the same rules for them.

export interface Attribute {
  DataType: string | undefined
  StringValue?: string
  BinaryValue?: Uint8Array
}

const MAX_ATTRIBUTES = 10
const NAME = /^(?!aws\.|amazon\.|\.)(?!.*\.\.)[\w.-]{1,256}(?<!\.)$/i
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i
export const FORBIDDEN_CHARACTER = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u

export function attributeHeader(name: string, dataType: string, value: string): TypedHeader {
  const [base, ...rest] = dataType.split('.')
  const type = base === 'Binary' ? 'binary' : base === 'Number' ? 'number' : 'string'
  return rest.length > 0 ? { name, type, value, subtype: rest.join('.') } : { name, type, value }
}

export function fromAttributes(attributes: Readonly<Record<string, Attribute>> = {}): TypedHeader[] {
  return Object.entries(attributes).map(([name, { DataType = 'String', StringValue, BinaryValue }]) =>
    attributeHeader(name, DataType, StringValue ?? bodyAs('base64', BinaryValue ?? null)),
  )
}

export function dataTypeOf({ type, subtype }: TypedHeader): string {
  const base = type === 'binary' ? 'Binary' : isNumericType(type) ? 'Number' : 'String'
  return subtype ? `${base}.${subtype}` : base
}

function hasAttributeType(header: TypedHeader): boolean {
  return (
    header.type === 'string' ||
    header.type === 'binary' ||
    (isNumericType(header.type) && NUMBER.test(valueText(header)))
  )
}

/** Why this header cannot join the ones before it. */
function obstacle(header: TypedHeader, before: readonly TypedHeader[]): string | undefined {
  const text = valueText(header)
  if (!NAME.test(header.name)) return 'a name has only letters, digits, "_", "-" and ".", and no AWS prefix'
  if (text === '') return 'an attribute cannot be empty'
  if (FORBIDDEN_CHARACTER.test(text)) return 'its value holds a control character'
  if (before.some(({ name }) => name === header.name)) return 'a name cannot be repeated'
  if (before.length >= MAX_ATTRIBUTES) return `a message has at most ${MAX_ATTRIBUTES} attributes`
  return undefined
}

export function toAttributes(headers: readonly TypedHeader[]): Record<string, Attribute> {
  const entries = headers.map((header, index): [string, Attribute] => {
    const text = valueText(header)
    const reason = hasAttributeType(header)
      ? obstacle(header, headers.slice(0, index))
      : `this ${header.type} value is not a string, a number or binary`
    if (reason) throw invalid(`Header "${header.name}" cannot be sent: ${reason}.`, 'Change or remove that header.')
    const value = header.type === 'binary' ? { BinaryValue: Buffer.from(text, 'base64') } : { StringValue: text }
    return [header.name, { DataType: dataTypeOf(header), ...value }]
  })
  return Object.fromEntries(entries)
}

export function attributeBytes(attributes: Readonly<Record<string, Attribute>>): number {
  return Object.entries(attributes).reduce(
    (sum, [name, { DataType, StringValue = '', BinaryValue }]) =>
      sum + Buffer.byteLength(name + DataType + StringValue) + (BinaryValue?.length ?? 0),
    0,
  )
}

export function adaptHeaders(headers: readonly TypedHeader[], losses: string[]): TypedHeader[] {
  const kept: TypedHeader[] = []
  for (const header of headers) {
    const { name, type } = header
    const reason = obstacle(header, kept)
    if (reason) {
      losses.push(`Header "${name}" is dropped: ${reason}.`)
    } else if (hasAttributeType(header) && ['string', 'binary', 'number'].includes(type)) {
      kept.push(header)
    } else {
      const carriedAs = hasAttributeType(header) ? 'number' : 'string'
      losses.push(`Header "${name}" changes from ${type} to ${carriedAs}.`)
      kept.push({ name, type: carriedAs, value: valueText(header) })
    }
  }
  return kept
}
