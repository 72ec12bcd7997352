import { errorText, Failure } from '../../../shared/model/errors.ts'
import { type ScalarType, type TypedValue, valueText } from '../../../shared/model/headers.ts'
import type { Json } from '../../../shared/model/json.ts'
import { parseExactJson } from '../../support/exact-json.ts'
import { invalid } from '../common/failures.ts'
import type { Typed } from './rhea-internals.ts'
import { fromAmqp, pairsOf, typeName } from './values.ts'

// AMQP values as JSON. A type that JSON lacks is written as {"$amqp":"byte","value":5}.

const TYPES = new Map<string, ScalarType>([
  ['byte', 'int8'],
  ['ubyte', 'uint8'],
  ['short', 'int16'],
  ['ushort', 'uint16'],
  ['int', 'int32'],
  ['uint', 'uint32'],
  ['long', 'int64'],
  ['ulong', 'uint64'],
  ...(['float', 'double', 'char', 'uuid', 'binary', 'symbol', 'timestamp'] as const).map(
    (type) => [type, type] as const,
  ),
])

export function toTypedJson(amqp: Typed): Json {
  const { descriptor, ...plain } = amqp
  if (descriptor) return { $amqp: 'described', descriptor: toTypedJson(descriptor), value: toTypedJson(plain) }
  const name = typeName(amqp)
  if (name === 'map') {
    return Object.fromEntries(pairsOf(amqp).map(([key, value]) => [valueText(fromAmqp(key)), toTypedJson(value)]))
  }
  if (name === 'list' || name === 'array') {
    const items = (amqp.value as Typed[]).map(toTypedJson)
    return name === 'list' ? items : { $amqp: name, value: items }
  }
  const scalar = fromAmqp(amqp)
  if (scalar.type === 'null' || scalar.type === 'boolean' || scalar.type === 'string') return scalar.value
  const text = valueText(scalar)
  // An integer that a Number would round stays text.
  const isExact = /int|timestamp/.test(scalar.type)
    ? Number.isSafeInteger(Number(text))
    : /float|double/.test(scalar.type) && Number.isFinite(Number(text))
  return { $amqp: name, value: isExact ? Number(text) : text }
}

function fromJson(json: unknown): TypedValue {
  if (json === null) return { type: 'null', value: null }
  if (typeof json === 'boolean') return { type: 'boolean', value: json }
  if (typeof json === 'string') return { type: 'string', value: json }
  if (typeof json === 'bigint') return { type: 'int64', value: String(json) }
  if (typeof json === 'number') {
    return {
      type: (json | 0) === json ? 'int32' : Number.isSafeInteger(json) ? 'int64' : 'double',
      value: String(json),
    }
  }
  if (Array.isArray(json)) return { type: 'list', value: json.map(fromJson) }
  const members = json as Readonly<Record<string, unknown>>
  if (!('$amqp' in members)) {
    return { type: 'map', value: Object.entries(members).map(([name, value]) => ({ name, ...fromJson(value) })) }
  }
  const type = TYPES.get(String(members.$amqp))
  if (!type) throw invalid(`There is no AMQP type "${members.$amqp}".`, `Use ${[...TYPES.keys()].join(', ')}.`)
  return { type, value: String(members.value) }
}

export function parseTypedMap(text: string): TypedValue {
  const hint = 'Write a map message as one JSON object.'
  try {
    const map = fromJson(parseExactJson(text))
    if (map.type !== 'map') throw invalid('The body is not a JSON object.', hint)
    return map
  } catch (error) {
    throw error instanceof Failure ? error : invalid(`The body is not JSON: ${errorText(error)}`, hint)
  }
}
