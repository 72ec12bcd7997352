import { expect, test } from 'vitest'
import { isDead, thisProcess } from './processes.ts'

test('an earlier process that had our pid is dead, and we are not', () => {
  const stored = JSON.parse(JSON.stringify(thisProcess()))
  expect([isDead(stored), isDead({ ...stored, startedAt: 1 })]).toEqual([false, true])
})
