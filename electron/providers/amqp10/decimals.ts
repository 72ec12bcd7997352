// AMQP's decimals are IEEE 754's, in the binary integer encoding. Node has no type for them.

const FORMATS = {
  decimal32: { bits: 32n, coefficientBits: 23n, digits: 7n, bias: 101n },
  decimal64: { bits: 64n, coefficientBits: 53n, digits: 16n, bias: 398n },
  decimal128: { bits: 128n, coefficientBits: 113n, digits: 34n, bias: 6176n },
}
const MOST_PLACES = 40

export type DecimalFormat = keyof typeof FORMATS

export const isDecimalFormat = (name = ''): name is DecimalFormat => Object.hasOwn(FORMATS, name)

const lowBits = (count: bigint, value: bigint): bigint => BigInt.asUintN(Number(count), value)

/** Digits that give the same bytes again, trailing zeros included. There are none for NaN and the infinities. */
export function decimalDigits(format: DecimalFormat, bytes: Buffer): string | undefined {
  const { bits, coefficientBits, digits, bias } = FORMATS[format]
  const word = BigInt(`0x${bytes.toString('hex')}`)
  const lead = lowBits(4n, word >> (bits - 5n))
  // After a leading 11, the exponent sits two bits lower and the coefficient's top bit is implied.
  const isLarge = lead >= 0b1100n
  const stored = isLarge ? coefficientBits - 2n : coefficientBits
  const coefficient = lowBits(stored, word) + (isLarge ? 1n << coefficientBits : 0n)
  if (lead === 0b1111n || coefficient >= 10n ** digits) return undefined
  const places = Number(bias - lowBits(bits - 1n - coefficientBits, word >> stored))
  const sign = word >> (bits - 1n) ? '-' : ''
  if (places === 0) return `${sign}${coefficient}`
  if (places < 0 || places > MOST_PLACES) return `${sign}${coefficient}E${-places}`
  const padded = String(coefficient).padStart(places + 1, '0')
  return `${sign}${padded.slice(0, -places)}.${padded.slice(-places)}`
}

/** Undefined where the format cannot hold that number exactly. */
export function decimalBytes(format: DecimalFormat, text: string): Buffer | undefined {
  const { bits, coefficientBits, digits, bias } = FORMATS[format]
  const [, sign, whole, fraction = '', power = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:E([+-]?\d+))?$/i.exec(text) ?? []
  if (whole === undefined) return undefined
  const coefficient = BigInt(whole + fraction)
  const exponent = BigInt(power) - BigInt(fraction.length) + bias
  if (coefficient >= 10n ** digits || exponent < 0n || exponent >= 3n << (bits - 3n - coefficientBits)) return undefined
  const stored = coefficientBits - 2n
  const magnitude =
    coefficient >> coefficientBits
      ? (0b11n << (bits - 3n)) | (exponent << stored) | lowBits(stored, coefficient)
      : (exponent << coefficientBits) | coefficient
  const word = sign ? magnitude | (1n << (bits - 1n)) : magnitude
  return Buffer.from(word.toString(16).padStart(Number(bits / 4n), '0'), 'hex')
}

export const decimalWidth = (format: DecimalFormat): number => Number(FORMATS[format].bits / 8n)
