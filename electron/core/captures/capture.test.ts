import { writeFileSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Capture } from './capture.ts'

vi.mock('node:fs', { spy: true })
const { writeFileSync: write } = await vi.importActual('node:fs')

const message = (body) => ({ body: Buffer.from(body), headers: [], properties: [], native: {} })

function fillDisk(descriptor, bytes) {
  write(descriptor, bytes.subarray(0, 3))
  throw new Error('ENOSPC')
}

test.each([
  ['search text', [fillDisk]],
  ['record', [write, fillDisk]],
])('a disk that fills up within a %s shifts no later row', (_, writes) => {
  const capture = new Capture({ provider: 'test', destination: 'q' })
  onTestFinished(() => capture.close())
  capture.append([message('first')])
  for (const each of writes) vi.mocked(writeFileSync).mockImplementationOnce(each)
  expect(() => capture.append([message('refused')])).toThrow('cannot be written')

  capture.append([message('second')])
  expect([capture.total, capture.message(1).body.toString()]).toEqual([2, 'second'])
  expect(capture.searchTexts.find(Buffer.from('second'), 0, 2)).toEqual([1])
})
