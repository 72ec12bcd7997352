import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeTable, encodeTable } from './field-table.ts'

const roundTrip = (headers) => decodeTable(encodeTable(headers).subarray(4))

test('any table comes back with its types, order and repeats', async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((number) => ({ type: 'int64', value: String(number) })),
      fc.nat(65_535).map((number) => ({ type: 'uint16', value: String(number) })),
      fc.string({ unit: 'grapheme' }).map((text) => ({ type: 'string', value: text })),
      fc.constantFrom(
        { type: 'double', value: '-0.0' },
        { type: 'decimal', value: '0.050' },
        { type: 'null', value: null },
      ),
      fc.constant({ type: 'binary', value: '//4=', subtype: 'longstr' }),
      fc.array(tie('value'), { maxLength: 3 }).map((items) => ({ type: 'list', value: items })),
    ),
  }))
  const header = fc
    .tuple(fc.constantFrom('10', '2', '__proto__', '!'), value)
    .map(([name, typed]) => ({ name, ...typed }))
  await fc.assert(
    fc.property(fc.array(header), (headers) => void expect(roundTrip(headers)).toEqual(headers)),
    { seed: 1 },
  )
})

test.each([
  ['int8', '128'],
  ['uint32', '-1'],
  ['int64', '1.5'],
  ['double', 'two'],
])('%s refuses %s', (type, value) => {
  expect(() => encodeTable([{ name: 'n', type, value }])).toThrow('Header "n"')
})
