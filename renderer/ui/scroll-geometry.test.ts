import { expect, test } from 'vitest'
import { offsetShowing, scrollGeometry } from './scroll-geometry.ts'

test('a short list scrolls pixel for pixel', () => {
  expect(scrollGeometry(100, 30, 600)).toEqual({ contentHeight: 3_000, scale: 1, maxOffset: 2_400 })
  expect(scrollGeometry(3, 30, 600).maxOffset).toBe(0)
})

test.each([1_000_000, 50_000_000])('the end of the scroll bar is the last of %i rows', (count) => {
  const { contentHeight, scale } = scrollGeometry(count, 30, 600)
  expect(contentHeight * 4).toBeLessThan(2 ** 25)
  expect(Math.round((contentHeight - 600) * scale) + 600).toBe(count * 30)
})

test('revealing a row scrolls no further than it must', () => {
  expect([5, 15, 40].map((index) => offsetShowing(index, 300, 30, 600))).toEqual([150, 300, 630])
})
