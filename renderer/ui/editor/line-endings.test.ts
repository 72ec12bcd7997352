import { expect, test } from 'vitest'
import { LineEndings } from './line-endings.ts'

const change = (startLineNumber, endLineNumber, text) => ({ range: { startLineNumber, endLineNumber }, text })

test('keeps a byte order mark and mixed line endings around the changes', () => {
  const endings = new LineEndings('\ufeffa\r\nb\nc\rd', 1)
  endings.follow([change(4, 4, 'D'), change(1, 1, 'AA')], 2)
  expect(endings.join(['AA', 'b', 'c', 'D'])).toBe('\ufeffAA\r\nb\nc\rD')
})

test('joining two lines removes the whole ending, and undoing that brings the same one back', () => {
  const endings = new LineEndings('a\r\nb\nc', 1)
  endings.follow([change(1, 2, '')], 2)
  expect(endings.join(['ab', 'c'])).toBe('ab\nc')
  endings.follow([change(1, 1, '\n')], 1)
  expect(endings.join(['a', 'b', 'c'])).toBe('a\r\nb\nc')
})

test('pasted lines keep their own endings', () => {
  const endings = new LineEndings('a\nz', 1)
  endings.follow([change(2, 2, 'b\nc\n')], 2, 'b\r\nc\r')
  expect(endings.join(['a', 'b', 'c', 'z'])).toBe('a\nb\r\nc\rz')
})
