import { expect, test } from 'vitest'
import { complete } from './completion.ts'

const paths = ['headers.json', 'json.id', 'json.idx'].map((text) => ({ text }))

test('completes the path under the caret, and those that begin alike come first', () => {
  const { from, to, matches } = complete('a = 1 and (js = 2)', 13, paths, 'word')
  expect([from, to]).toEqual([11, 13])
  expect(matches.map(({ text }) => text)).toEqual(['json.id', 'json.idx', 'headers.json'])
})

test('offers nothing between words or for a finished path', () => {
  expect(complete('json.id ', 8, paths, 'word').matches).toEqual([])
  expect(complete('json.id', 7, paths, 'word').matches).toEqual([])
})
