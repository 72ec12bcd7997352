import { expect, test, vi } from 'vitest'
import { RowSelection } from './row-selection.ts'

vi.mock('../../lib/bridge.ts', () => ({
  run: async (_name, { offset }) => ({ ok: true, value: { rows: [{ row: offset }] } }),
}))

test('on the way to a distant row, an action applies to no row at all', async () => {
  const selection = new RowSelection('capture')
  selection.only({ index: 0, row: 0 })
  const moving = selection.moveTo(900)
  expect(selection.asInput().rows).toEqual([])
  await moving
  expect(selection.asInput().rows).toEqual([900])
})
