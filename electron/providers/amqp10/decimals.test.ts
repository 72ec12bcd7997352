import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { toMessage } from './message.ts'
import { adapt, encodeMessage } from './outgoing.ts'

const TYPE_CODES = { 4: '74', 8: '84', 16: '94' }

/** A message whose one application property, "n", is the decimal with these bytes. */
function received(hex: string) {
  const size = (hex.length / 2 + 5).toString(16).padStart(2, '0')
  return toMessage(Buffer.from(`005374c1${size}02a1016e${TYPE_CODES[hex.length / 2]}${hex}005375a000`, 'hex'))
}

test.each([
  ['318002ee', 'decimal32', '7.50'],
  ['77f8967f', 'decimal32', '9999999E90'],
  ['b1c0000000000001', 'decimal64', '-1'],
  ['303400000000000000000000000004d2', 'decimal128', '0.001234'],
])('%s is shown as the %s %s', (hex, subtype, value) => {
  expect(received(hex).headers).toEqual([{ name: 'n', type: 'decimal', subtype, value }])
})

test('a copy has the same type and bytes, whether or not they spell a number', () => {
  const bytes = fc.oneof(...[4, 8, 16].map((length) => fc.uint8Array({ minLength: length, maxLength: length })))
  fc.assert(
    fc.property(bytes, (value) => {
      const hex = Buffer.from(value).toString('hex')
      const { outgoing, losses } = adapt(received(hex), 'amqp10', false)
      expect(losses).toEqual([])
      expect(encodeMessage(outgoing).toString('hex')).toContain(`6e${TYPE_CODES[value.length]}${hex}`)
    }),
    { seed: 10, numRuns: 500, examples: [[Buffer.from('7c000001', 'hex')]] },
  )
})

test('a number that does not fit is refused, and a decimal of no known width names its loss', () => {
  const withHeader = (header) => ({ ...received('318002ee'), headers: [{ name: 'n', type: 'decimal', ...header }] })
  expect(() => encodeMessage(withHeader({ subtype: 'decimal32', value: '12345678' }))).toThrow('not a valid decimal32')
  expect(adapt(withHeader({ value: '7.50' }), 'rabbitmq', false).losses).toEqual([
    'Header "n" changes from decimal to string.',
  ])
})
