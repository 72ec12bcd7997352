import { isUtf8 } from 'node:buffer'
import { type TypedHeader, type TypedValue, valueText } from '../../../shared/model/headers.ts'
import { invalid } from '../common/failures.ts'
import { doubleText, floatText } from '../common/float-text.ts'

// amqplib turns a field table into plain JavaScript values, which rounds an int64, forgets that 2.0 was a double,
// and reorders or merges names. This reads and writes the table's own bytes instead.

const INTEGERS = [
  { tag: 'b', type: 'int8', bytes: 1, signed: true },
  { tag: 'B', type: 'uint8', bytes: 1, signed: false },
  { tag: 's', type: 'int16', bytes: 2, signed: true },
  { tag: 'u', type: 'uint16', bytes: 2, signed: false },
  { tag: 'I', type: 'int32', bytes: 4, signed: true },
  { tag: 'i', type: 'uint32', bytes: 4, signed: false },
  { tag: 'l', type: 'int64', bytes: 8, signed: true },
  { tag: 'L', type: 'int64', bytes: 8, signed: true },
] as const

const TIMESTAMP = { bytes: 8, signed: false }
const UINT32 = { bytes: 4, signed: false }
const MAX_DEPTH = 64
/** Marks a binary value that travels as a long string whose bytes are not UTF-8. */
const LONG_STRING = 'longstr'

type Field = TypedValue & { readonly subtype?: string }

class TableReader {
  readonly #bytes: Buffer
  readonly #depth: number
  #offset = 0

  constructor(bytes: Buffer, depth: number) {
    if (depth > MAX_DEPTH) throw new RangeError(`they are nested more than ${MAX_DEPTH} deep`)
    this.#bytes = bytes
    this.#depth = depth
  }

  headers(): TypedHeader[] {
    return this.#untilEnd(() => ({ name: this.#take(this.#take(1).readUInt8()).toString(), ...this.#field() }))
  }

  #untilEnd<T>(read: () => T): T[] {
    const items: T[] = []
    while (this.#offset < this.#bytes.length) items.push(read())
    return items
  }

  #take(length: number): Buffer {
    this.#offset += length
    return this.#bytes.subarray(this.#offset - length, this.#offset)
  }

  #sized(): Buffer {
    return this.#take(this.#take(4).readUInt32BE())
  }

  #field(): Field {
    const tag = this.#take(1).toString('latin1')
    switch (tag) {
      case 'S': {
        const bytes = this.#sized()
        if (isUtf8(bytes)) return { type: 'string', value: bytes.toString() }
        return { type: 'binary', value: bytes.toString('base64'), subtype: LONG_STRING }
      }
      case 'x':
        return { type: 'binary', value: this.#sized().toString('base64') }
      case 't':
        return { type: 'boolean', value: this.#take(1).readUInt8() !== 0 }
      case 'V':
        return { type: 'null', value: null }
      case 'f':
        return { type: 'float', value: floatText(this.#take(4).readFloatBE()) }
      case 'd':
        return { type: 'double', value: doubleText(this.#take(8).readDoubleBE()) }
      case 'T':
        return { type: 'timestamp', value: String(this.#take(8).readBigUInt64BE() * 1000n) }
      case 'D': {
        const places = this.#take(1).readUInt8()
        const digits = String(this.#take(4).readUInt32BE()).padStart(places + 1, '0')
        return {
          type: 'decimal',
          value: places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`,
        }
      }
      case 'F':
        return { type: 'map', value: new TableReader(this.#sized(), this.#depth + 1).headers() }
      case 'A': {
        const list = new TableReader(this.#sized(), this.#depth + 1)
        return { type: 'list', value: list.#untilEnd(() => list.#field()) }
      }
      default: {
        const integer = INTEGERS.find((candidate) => candidate.tag === tag)
        if (!integer) throw new RangeError(`they have the unknown field type "${tag}"`)
        const unsigned = BigInt(`0x${this.#take(integer.bytes).toString('hex')}`)
        return {
          type: integer.type,
          value: String(integer.signed ? BigInt.asIntN(integer.bytes * 8, unsigned) : unsigned),
        }
      }
    }
  }
}

/** `bytes` is the table's content, without its length. */
export function decodeTable(bytes: Buffer): TypedHeader[] {
  return new TableReader(bytes, 0).headers()
}

function integerBytes(text: string, { bytes, signed }: { bytes: number; signed: boolean }): Buffer {
  if (!/^[+-]?\d+$/.test(text)) throw new RangeError('not a whole number')
  const value = BigInt(text)
  if ((signed ? BigInt.asIntN : BigInt.asUintN)(bytes * 8, value) !== value) throw new RangeError('out of range')
  return Buffer.from(
    BigInt.asUintN(bytes * 8, value)
      .toString(16)
      .padStart(bytes * 2, '0'),
    'hex',
  )
}

function floatBytes(text: string, bytes: 4 | 8): Buffer {
  if (text.trim() === '' || (Number.isNaN(Number(text)) && text !== 'NaN')) throw new RangeError('not a number')
  const buffer = Buffer.alloc(bytes)
  if (bytes === 4) buffer.writeFloatBE(Number(text))
  else buffer.writeDoubleBE(Number(text))
  return buffer
}

/** AMQP counts whole seconds. */
export function timestampBytes(milliseconds: string): Buffer {
  if (!/^\d+$/.test(milliseconds)) throw new RangeError('not a number of milliseconds')
  return integerBytes(String(BigInt(milliseconds) / 1000n), TIMESTAMP)
}

export function shortString(text: string, what: string): Buffer {
  const bytes = Buffer.from(text)
  if (bytes.length > 255) throw invalid(`The ${what} is ${bytes.length} bytes long.`, 'AMQP allows it 255.')
  return Buffer.concat([Buffer.of(bytes.length), bytes])
}

function sized(parts: readonly Buffer[]): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), ...parts])
  bytes.writeUInt32BE(bytes.length - 4)
  return bytes
}

function encodeField(field: Field): Buffer {
  const tagged = (tag: string, ...parts: Buffer[]): Buffer => Buffer.concat([Buffer.from(tag), ...parts])
  switch (field.type) {
    case 'string':
      return tagged('S', sized([Buffer.from(field.value)]))
    case 'binary':
      return tagged(field.subtype === LONG_STRING ? 'S' : 'x', sized([Buffer.from(field.value, 'base64')]))
    case 'boolean':
      return tagged('t', Buffer.of(Number(field.value)))
    case 'null':
      return tagged('V')
    case 'float':
      return tagged('f', floatBytes(field.value, 4))
    case 'double':
      return tagged('d', floatBytes(field.value, 8))
    case 'timestamp':
      return tagged('T', timestampBytes(field.value))
    case 'decimal': {
      const [, whole, fraction = ''] = /^(\d+)(?:\.(\d{1,255}))?$/.exec(field.value) ?? []
      if (whole === undefined) throw new RangeError('not an unsigned decimal')
      return tagged('D', Buffer.of(fraction.length), integerBytes(whole + fraction, UINT32))
    }
    case 'map':
      return tagged('F', encodeTable(field.value))
    case 'list':
      return tagged('A', sized(field.value.map(encodeField)))
    default: {
      const integer = INTEGERS.find(({ type }) => type === field.type)
      if (!integer) throw new RangeError('AMQP 0-9-1 has no such type')
      return tagged(integer.tag, integerBytes(field.value, integer))
    }
  }
}

export function canEncode(value: TypedValue): boolean {
  try {
    encodeField(value)
    return true
  } catch {
    return false
  }
}

/** The table with its length. */
export function encodeTable(headers: readonly TypedHeader[]): Buffer {
  return sized(
    headers.flatMap((header) => {
      try {
        return [shortString(header.name, 'name of a header'), encodeField(header)]
      } catch (error) {
        if (!(error instanceof RangeError)) throw error
        const message = `Header "${header.name}" cannot be the ${header.type} ${valueText(header).slice(0, 40)}: ${error.message}.`
        throw invalid(message, 'Correct its value, or choose another type.')
      }
    }),
  )
}
