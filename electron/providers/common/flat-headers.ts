import { isUtf8 } from 'node:buffer'
import { stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'

// For protocols whose header values have no types of their own.

export function headerFromBytes(name: string, value: Buffer | null): TypedHeader {
  if (value === null) return { name, type: 'null', value }
  return isUtf8(value)
    ? stringHeader(name, value.toString())
    : { name, type: 'binary', value: value.toString('base64') }
}

export function headerBytes(header: TypedHeader): Buffer {
  return header.type === 'binary' ? Buffer.from(header.value, 'base64') : Buffer.from(valueText(header))
}

/** Every header whose type is not among `kept` becomes a string, and that is named as a loss. */
export function flattenHeaders(
  headers: readonly TypedHeader[],
  losses: string[],
  kept: readonly TypedHeader['type'][] = [],
): TypedHeader[] {
  return headers.map((header) => {
    if (header.type === 'string' || kept.includes(header.type)) return header
    losses.push(`Header "${header.name}" changes from ${header.type} to string.`)
    return stringHeader(header.name, valueText(header))
  })
}

export function repeatedName(headers: readonly TypedHeader[]): string | undefined {
  return [...Map.groupBy(headers, ({ name }) => name)].find(([, repeats]) => repeats.length > 1)?.[0]
}

export function lastOfEachName(headers: readonly TypedHeader[], losses: string[]): TypedHeader[] {
  return [...Map.groupBy(headers, ({ name }) => name)].flatMap(([name, repeats]) => {
    if (repeats.length > 1) losses.push(`Header "${name}" is repeated, and only its last value is kept.`)
    return repeats.slice(-1)
  })
}
