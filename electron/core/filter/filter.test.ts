import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { Failure } from '../../../shared/model/errors.ts'
import { Inspected } from '../payload/inspected.ts'
import { compileFilter, matches, requiredText } from './match.ts'
import { compareNumbers } from './order.ts'
import { parseFilter } from './parse.ts'

const inspect = (body, extra = {}) =>
  new Inspected(
    { body: Buffer.from(body), headers: [], properties: [], native: {}, ...extra },
    { provider: 'test', destination: 'q' },
  )
const sample = inspect(
  '{"eventId":"hack-26","orderId":9007199254740993,"price":19.90,"state":"open","state":"shut","name":"M\\u00fcller","tags":["a","b"],"zip":"00420","none":null,"items":[{"qty":1},{"qty":7}]}',
  { deliveries: 4, sentAt: 1741561625042, headers: [{ name: 'x-try', type: 'string', value: '10' }] },
)

afterEach(() => vi.unstubAllEnvs())

test.each([
  ['json.eventId = "hack-26" and receiveCount > 3', true],
  ['json.eventId = "hack-26" and not (receiveCount > 3 or json.x exists)', false],
  ['json.x = 1 and json.y = 1 or receiveCount >= 4', true],
  ['9007199254740993', true],
  ['9007199254740992', false],
  ['json.orderId = 9007199254740992', false],
  ['json.orderId > 9007199254740992', true],
  ['json.price = 19.9', true],
  ['open', true],
  ['json.state = open', true],
  ['MÜLLER', true],
  ['"eventId":"hack-26"', true],
  ['x-try=10', true],
  ['headers.x-try > 9', true],
  ['json.tags = "b"', true],
  ['json.items[*].qty > 5', true],
  ['json.items[0].qty > 5', false],
  ['json.zip = 420', false],
  ['json.eventId > 3', false],
  ['json.none = null', true],
  ['json.none = "null"', false],
  ['json.missing != "x"', true],
  ['json.eventId in ("a", "hack-26")', true],
  ['json.eventId not in ("a", "hack-26")', false],
  ['input.json.eventId startsWith "HACK" AND "shut"', true],
  ['rock and roll', false],
  ['messageId', false],
])('%s is %s', (where, expected) => {
  expect(compileFilter(where)(sample)).toBe(expected)
})

test('text is found in decoded content', () => {
  expect(compileFilter('needle')(inspect(gzipSync('{"a":"needle"}').toString('base64')))).toBe(true)
})

test('a time without an offset is in the zone that the list shows', () => {
  vi.stubEnv('TZ', 'Europe/Berlin')
  expect(compileFilter('sentAt >= 2025-03-10 and sentAt < "2025-03-10 00:08"')(sample)).toBe(true)
  expect(compileFilter('sentAt >= "2025-03-10T00:00Z"')(sample)).toBe(false)
})

test.each([
  ['json.eventId =', 'needs a value'],
  ['json.a = 1 and', 'needs a path'],
  ['json.a = "open', 'needs a value'],
  ['json.a like "x"', 'needs =, !='],
  ['(json.a = 1', 'needs ")"'],
  ['eventId = "hack-26"', 'has no "eventId"'],
  ['json.a = process.exit(1)', 'needs "and"'],
  [`${'('.repeat(5_000)}json.a = 1`, 'may nest 64'],
])('a malformed comparison is an error and not a search: %#', (where, message) => {
  expect(() => parseFilter(where)).toThrow(message)
})

test('any input parses or fails clearly, and the shortcut of a scan never hides a match', async () => {
  const token = fc.constantFrom(
    'json.eventId',
    'json.name',
    'json.tags',
    'json.price',
    '=',
    '>',
    '!=',
    '"hack-26"',
    '"Müller"',
    'a',
    '19.9',
    'and',
    'or',
    'not',
    '(',
    ')',
    '"',
    '[',
  )
  await fc.assert(
    fc.property(fc.array(token, { minLength: 1, maxLength: 7 }), (tokens) => {
      let filter: ReturnType<typeof parseFilter>
      try {
        filter = parseFilter(tokens.join(' '))
      } catch (error) {
        return error instanceof Failure
      }
      return !matches(filter, sample) || sample.searchText.includes(requiredText(filter) ?? '')
    }),
    { seed: 3, numRuns: 5_000 },
  )
})

test('numbers compare exactly at any length', async () => {
  await fc.assert(
    fc.property(
      fc.bigInt(),
      fc.bigInt(-2n, 2n),
      (base, step) => Math.sign(compareNumbers(String(base + step), `${base}.0`)) === Math.sign(Number(step)),
    ),
    { seed: 4, numRuns: 1_000 },
  )
})
