import { expect, test } from 'vitest'
import { applyChanges } from './exact-edit.ts'

const change = (startLineNumber, startColumn, endLineNumber, endColumn, text) => ({
  range: { startLineNumber, startColumn, endLineNumber, endColumn },
  text,
})

test('keeps a byte order mark and mixed line endings around the changes', () => {
  const changes = [change(1, 1, 1, 2, 'AA'), change(4, 1, 4, 2, 'D')]
  expect(applyChanges('\ufeffa\r\nb\nc\rd', changes)).toBe('\ufeffAA\r\nb\nc\rD')
})

test('joining two lines removes the whole ending', () => {
  expect(applyChanges('a\r\nb\nc', [change(1, 2, 2, 1, '')])).toBe('ab\nc')
})
