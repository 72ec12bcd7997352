import { isNumericType, valueText } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { bodyAs } from '../common/bytes.ts'

type Members = Readonly<Record<string, unknown>>

const COMPARISONS: Readonly<Record<string, (value: number, bound: number) => boolean>> = {
  '=': (value, bound) => value === bound,
  '<': (value, bound) => value < bound,
  '<=': (value, bound) => value <= bound,
  '>': (value, bound) => value > bound,
  '>=': (value, bound) => value >= bound,
}

function isObject(value: unknown): value is Members {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function inRange(value: unknown, terms: readonly unknown[]): boolean {
  if (typeof value !== 'number') return false
  return terms.every((term, index) => index % 2 === 1 || COMPARISONS[String(term)]?.(value, Number(terms[index + 1])))
}

function satisfies(value: unknown, condition: unknown): boolean {
  if (!isObject(condition)) return value === condition
  const [operator, operand] = Object.entries(condition)[0] ?? []
  const text = typeof value === 'string' ? value : undefined
  switch (operator) {
    case 'exists':
      return (value !== undefined) === operand
    case 'anything-but':
      return value !== undefined && ![operand].flat().some((excluded) => satisfies(value, excluded))
    case 'prefix':
      return text?.startsWith(String(operand)) ?? false
    case 'suffix':
      return text?.endsWith(String(operand)) ?? false
    case 'equals-ignore-case':
      return text?.toLowerCase() === String(operand).toLowerCase()
    case 'numeric':
      return inRange(value, [operand].flat())
    default:
      throw new Error(`The filter operator "${operator}" is not evaluated here.`)
  }
}

function matches(policy: Members, subject: unknown): boolean {
  return Object.entries(policy).every(([name, conditions]) => {
    if (name === '$or') return (conditions as Members[]).some((alternative) => matches(alternative, subject))
    const values = [isObject(subject) && Object.hasOwn(subject, name) ? subject[name] : undefined].flat()
    if (isObject(conditions)) return values.some((value) => matches(conditions, value))
    return values.some((value) => [conditions].flat().some((condition) => satisfies(value, condition)))
  })
}

function attributeValues({ headers }: Message): Members {
  return Object.fromEntries(
    headers
      .filter(({ type }) => type !== 'binary')
      .map((header) => {
        const text = valueText(header)
        return [
          header.name,
          isNumericType(header.type) ? Number(text) : header.subtype === 'Array' ? tryParseJson(text) : text,
        ]
      }),
  )
}

/** Throws for an operator that it does not know, rather than guess. */
export function passesFilter(policy: string, scope: string | undefined, message: Message): boolean {
  const subject = scope === 'MessageBody' ? tryParseJson(bodyAs('utf8', message.body)) : attributeValues(message)
  return matches(JSON.parse(policy) as Members, subject)
}
