import type { Inspected } from '../payload/inspected.ts'
import { JSON_NUMBER } from '../payload/json-text.ts'
import { selectAll } from '../payload/path.ts'
import { foldCase } from '../payload/search-text.ts'
import { parseTime } from '../payload/time.ts'
import { entriesOf, kindOf, textOf, type Value } from '../payload/value.ts'
import { compareNumbers, compareText } from './order.ts'
import { type Filter, type Literal, type Operator, parseFilter } from './parse.ts'

export type Matcher = (message: Inspected) => boolean

/** Undefined for a blank filter, which needs no message decoded. */
export function compileFilter(source: string | undefined): Matcher | undefined {
  if (!source?.trim()) return undefined
  const filter = parseFilter(source)
  return (message) => matches(filter, message)
}

export function matches(filter: Filter, message: Inspected): boolean {
  switch (filter.kind) {
    case 'text':
      return message.searchText.includes(foldCase(filter.text))
    case 'not':
      return !matches(filter.filter, message)
    case 'and':
      return filter.filters.every((part) => matches(part, message))
    case 'or':
      return filter.filters.some((part) => matches(part, message))
    case 'exists':
      return selectAll(message.input, filter.path).length > 0
    case 'compare':
      return selectAll(message.input, filter.path).some((value) => holds(value, filter.operator, filter.literal))
  }
}

/** Text that every match has in its search text, so that a scan can skip the rest unparsed. */
export function requiredText(filter: Filter): string | undefined {
  if (filter.kind === 'text') return foldCase(filter.text)
  if (filter.kind === 'and') return filter.filters.map(requiredText).find(Boolean)
  if (filter.kind !== 'compare' || filter.operator !== '=' || filter.path[0] !== 'json') return undefined
  const { text } = filter.literal
  return JSON_NUMBER.test(text) || parseTime(text) !== undefined ? undefined : foldCase(text)
}

function holds(value: Value, operator: Operator, literal: Literal): boolean {
  const kind = kindOf(value)
  if (kind === 'array') return entriesOf(value).some(([, item]) => holds(item, operator, literal))
  const text = textOf(value)
  if (operator === 'contains') return foldCase(text).includes(foldCase(literal.text))
  if (kind === 'object') return false
  if (operator === 'startswith') return foldCase(text).startsWith(foldCase(literal.text))
  if (operator === 'endswith') return foldCase(text).endsWith(foldCase(literal.text))
  if (literal.text === 'null' && literal.quoted === (kind === 'null')) return false

  const order = orderOf(text, kind === 'number', literal)
  if (order === undefined) return false
  return order === 0 ? operator.includes('=') : operator.includes(order < 0 ? '<' : '>')
}

/** Undefined where the two have no order, as a word has none with a number. */
function orderOf(text: string, isNumber: boolean, literal: Literal): number | undefined {
  if (JSON_NUMBER.test(literal.text) && (isNumber || !literal.quoted)) {
    return JSON_NUMBER.test(text) ? compareNumbers(text, literal.text) : undefined
  }
  const time = parseTime(literal.text)
  if (time === undefined) return isNumber ? undefined : compareText(text, literal.text)
  const own = parseTime(text)
  return own === undefined ? undefined : own - time
}
