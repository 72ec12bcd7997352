import { expect, test } from 'vitest'
import { pathAt } from './path-at.ts'

const json = '{ "json": { "items": [1, { "x-y": 2, "10": 3 }] } }'

test.each([
  ['items', 'json.items'],
  ['1,', 'json.items[0]'],
  ['x-y', 'json.items[1]["x-y"]'],
  ['3', 'json.items[1]["10"]'],
])('the cursor on %s gives %s', (text, path) => {
  expect(pathAt(json, json.indexOf(text))).toBe(path)
})
