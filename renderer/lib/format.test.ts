import { expect, test, vi } from 'vitest'

vi.stubEnv('TZ', 'Europe/Berlin')
const format = await import('./format.ts')

test('a time just after midnight keeps its day, its hour and its zone', () => {
  expect(format.formatLongTime(1741561625042)).toBe('10 March 2025, 00:07:05.042 +01:00')
  expect(format.formatUtcTime(1741561625042)).toBe('9 March 2025, 23:07:05.042 UTC')
  expect(format.formatTime(1741561625042)).toBe('2025-03-10 00:07:05.042')
})

test('the offset is that of the time shown', () => {
  expect(format.formatLongTime(Date.UTC(2025, 6, 1))).toBe('1 July 2025, 02:00:00.000 +02:00')
})

test('a time beyond the calendar is shown as its number', () => {
  expect(format.formatLongTime(9e15)).toBe('9000000000000000')
})

test('countdowns and sizes', () => {
  expect([-5, 6_001, 43_200_000].map(format.formatCountdown)).toEqual(['0:00', '0:07', '12:00:00'])
  expect([null, 0, 510_001, 999_999].map(format.formatSize)).toEqual(['no body', '0 B', '510.0 KB', '1.0 MB'])
})
