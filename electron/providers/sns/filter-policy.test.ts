import { expect, test } from 'vitest'
import { passesFilter } from './filter-policy.ts'

const message = { body: Buffer.from('{"order":{"total":15,"tags":["new","eu-west"]}}'), headers: [] }

test.each([
  [{ order: { total: [{ numeric: ['>', 10, '<=', 15] }] } }, true],
  [{ order: { total: [{ numeric: ['>', 15] }] } }, false],
  [{ order: { tags: [{ prefix: 'eu-' }] } }, true],
  [{ order: { total: [{ 'anything-but': [15] }] } }, false],
  [{ $or: [{ missing: ['x'] }, { missing: [{ exists: false }] }] }, true],
])('%j is %s', (policy, expected) =>
  expect(passesFilter(JSON.stringify(policy), 'MessageBody', message)).toBe(expected),
)
