import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, encode } from './rhea-internals.ts'
import { fromAmqp, toAmqp } from './values.ts'

const integer = (type: string, min: bigint, max: bigint) =>
  fc.bigInt({ min, max }).map((value) => ({ type, value: String(value) }))

const scalar = fc.oneof(
  ...[8n, 16n, 32n, 64n].flatMap((bits) => [
    integer(`int${bits}`, -(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n),
    integer(`uint${bits}`, 0n, 2n ** bits - 1n),
  ]),
  integer('timestamp', -(2n ** 63n), 2n ** 63n - 1n),
  fc.string({ unit: 'grapheme' }).map((value) => ({ type: 'string', value })),
  fc.uint8Array().map((bytes) => ({ type: 'binary', value: Buffer.from(bytes).toString('base64') })),
  fc.uuid().map((value) => ({ type: 'uuid', value })),
  fc.boolean().map((value) => ({ type: 'boolean', value })),
)

const overTheWire = (value) => fromAmqp(decode(encode([toAmqp(value)]))[0].value)

test('every value comes back with its type and all its digits', async () => {
  const list = fc.array(scalar).map((value) => ({ type: 'list', value }))
  await fc.assert(
    fc.property(list, (value) => void expect(overTheWire(value)).toEqual(value)),
    { seed: 10, numRuns: 300 },
  )
})

test('a float comes back as the same 32 bits', async () => {
  await fc.assert(
    fc.property(fc.float(), (number) => {
      const { value } = overTheWire({ type: 'float', value: Object.is(number, -0) ? '-0' : String(number) })
      expect(Math.fround(Number(value))).toBe(number)
    }),
    { seed: 10, numRuns: 300 },
  )
})
