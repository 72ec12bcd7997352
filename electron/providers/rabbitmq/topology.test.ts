import { expect, test } from 'vitest'
import { topicMatches } from './topology.ts'

test.each([
  ['#', '', true],
  ['a.*', 'a.b', true],
  ['a.*', 'a.b.c', false],
  ['a.#', 'a', true],
  ['#.c', 'a.b.c', true],
  ['*', '', false],
])('the pattern "%s" against "%s" is %s', (pattern, key, expected) => expect(topicMatches(pattern, key)).toBe(expected))
