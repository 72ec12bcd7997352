import { type TypedHeader, type TypedValue, valueText } from '../../../shared/model/headers.ts'
import { invalid } from '../common/failures.ts'
import { doubleText, floatText } from '../common/float-text.ts'
import { type DecimalFormat, decimalBytes, decimalDigits, decimalWidth, isDecimalFormat } from './decimals.ts'
import { type Typed, typed } from './rhea-internals.ts'

const SMALL_INTEGERS = { int8: 'Byte', uint8: 'Ubyte', int16: 'Short', uint16: 'Ushort', int32: 'Int', uint32: 'Uint' }
const SMALL_TYPES = new Map(Object.entries(SMALL_INTEGERS).map(([type, name]) => [name.toLowerCase(), type]))

type Refined = TypedValue & Pick<TypedHeader, 'subtype'>

export const NULL = typed('Null')
export const string = (text: string): Typed => typed('Str32', text)
export const symbol = (text: string): Typed => typed('Sym32', text)

export function pairsOf({ value }: Typed): [Typed, Typed][] {
  const items = Array.isArray(value) ? (value as Typed[]) : []
  return items.flatMap((key, index): [Typed, Typed][] => (index % 2 === 0 ? [[key, items[index + 1] ?? NULL]] : []))
}

export function headersOf(map: Typed | undefined): TypedHeader[] {
  return map ? pairsOf(map).map(([key, value]) => ({ name: valueText(fromAmqp(key)), ...fromAmqp(value) })) : []
}

/** AMQP's name for a value's type, whichever of its encodings was used. */
export function typeName({ type }: Typed): string {
  const name = type.name.replace(/^Small|UTF32$|(?<!Decimal\d*)\d+$/g, '').toLowerCase()
  return { true: 'boolean', false: 'boolean', vbin: 'binary', str: 'string', sym: 'symbol' }[name] ?? name
}

export function fromAmqp(amqp: Typed): Refined {
  const name = typeName(amqp)
  const { value } = amqp
  const bytes = Buffer.isBuffer(value) ? value : undefined
  if (bytes && isDecimalFormat(name)) {
    const digits = decimalDigits(name, bytes)
    return { type: digits ? 'decimal' : 'binary', subtype: name, value: digits ?? bytes.toString('base64') }
  }
  switch (name) {
    case 'null':
      return { type: 'null', value: null }
    case 'boolean':
      return { type: 'boolean', value: Boolean(value) }
    case 'long':
    case 'timestamp':
      return { type: name === 'long' ? 'int64' : name, value: String(bytes?.readBigInt64BE() ?? value) }
    case 'ulong':
      return { type: 'uint64', value: String(bytes?.readBigUInt64BE() ?? value) }
    case 'float':
      return { type: name, value: floatText(Number(value)) }
    case 'double':
      return { type: name, value: doubleText(Number(value)) }
    case 'char':
      return { type: name, value: String.fromCodePoint(Math.min(Number(value), 0x10ffff)) }
    case 'uuid':
      return { type: name, value: String(bytes?.toString('hex')).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') }
    case 'string':
    case 'symbol':
      return { type: name, value: String(value) }
    case 'list':
    case 'array':
      return { type: 'list', value: (value as Typed[]).map(fromAmqp) }
    case 'map':
      return { type: 'map', value: headersOf(amqp) }
    default:
      if (bytes) return { type: 'binary', value: bytes.toString('base64') }
      return { type: SMALL_TYPES.get(name) as keyof typeof SMALL_INTEGERS, value: String(value) }
  }
}

function checkedInteger(type: string, text: string): bigint {
  const bits = Number(/\d+/.exec(type)?.[0] ?? 64)
  const wrap = type.startsWith('u') ? BigInt.asUintN : BigInt.asIntN
  if (/^-?\d+$/.test(text) && wrap(bits, BigInt(text)) === BigInt(text)) return BigInt(text)
  throw invalid(`"${text}" is not a valid ${type}.`, 'Give a whole number within its range.')
}

/** Whether it is one of AMQP's own decimals, as `fromAmqp` gives them. */
export function isAmqpDecimal(given: Refined): given is Refined & { value: string; subtype: DecimalFormat } {
  return (given.type === 'decimal' || given.type === 'binary') && isDecimalFormat(given.subtype)
}

export function toAmqp(given: Refined): Typed {
  if (isAmqpDecimal(given)) {
    const { type, subtype, value } = given
    const bytes = type === 'binary' ? Buffer.from(value, 'base64') : decimalBytes(subtype, value)
    if (bytes?.length === decimalWidth(subtype)) return typed(subtype.replace('d', 'D'), bytes)
    throw invalid(`"${value}" is not a valid ${subtype}.`, 'Give a number that it can hold exactly.')
  }
  switch (given.type) {
    case 'null':
      return NULL
    case 'boolean':
      return typed(given.value ? 'True' : 'False')
    case 'list':
      return typed('List32', given.value.map(toAmqp))
    case 'map':
      return typed(
        'Map32',
        given.value.flatMap((member) => [string(member.name), toAmqp(member)]),
      )
    case 'int64':
    case 'uint64':
    case 'timestamp': {
      const bytes = Buffer.alloc(8)
      bytes.writeBigUInt64BE(BigInt.asUintN(64, checkedInteger(given.type, given.value)))
      return typed({ int64: 'Long', uint64: 'Ulong', timestamp: 'Timestamp' }[given.type], bytes)
    }
    case 'float':
    case 'double':
      if (Number.isNaN(Number(given.value)) && given.value !== 'NaN') {
        throw invalid(`"${given.value}" is not a valid ${given.type}.`, 'Give a number.')
      }
      return typed(given.type === 'float' ? 'Float' : 'Double', Number(given.value))
    case 'char':
      return typed('CharUTF32', given.value.codePointAt(0) ?? 0)
    case 'uuid': {
      const bytes = Buffer.from(given.value.replaceAll('-', ''), 'hex')
      if (bytes.length !== 16) throw invalid(`"${given.value}" is not a UUID.`, 'Give 32 hexadecimal digits.')
      return typed('Uuid', bytes)
    }
    case 'binary':
      return typed('Vbin32', Buffer.from(given.value, 'base64'))
    case 'symbol':
      return symbol(given.value)
    case 'string':
    case 'number':
    case 'decimal':
      return string(given.value)
    default:
      return typed(SMALL_INTEGERS[given.type], Number(checkedInteger(given.type, given.value)))
  }
}
