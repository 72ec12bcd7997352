import { expect, test } from 'vitest'
import { parseSchedule } from './schedule.ts'

test('the default ticks every 30 s', () => {
  const [first, second, third] = parseSchedule('*/30 * * * * *').next(3)
  expect([first % 30_000, second - first, third - second]).toEqual([0, 30_000, 30_000])
})

test('Quartz’s spellings mean what they do in Quartz', () => {
  const [first, second] = parseSchedule('5/20 * * ? * *').next(2)
  expect([first % 20_000, second - first]).toEqual([5_000, 20_000])
  expect(
    parseSchedule('0 0 9 ? * 2')
      .next(2)
      .map((at) => new Date(at).getDay()),
  ).toEqual([1, 1])
})

test.each([
  ['0 0 12 * * ? 2030', 'the year'],
  ['*/5 * * * *', 'seconds are missing'],
  ['61 * * * * *', 'cannot be used'],
  ['0 0 0 30 2 *', 'never comes due'],
])('%s is refused with the reason', (pattern, reason) => {
  expect(() => parseSchedule(pattern)).toThrow(reason)
})
