import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { Store } from '../../platform/store.ts'
import { Journal } from './journal.ts'
import { pack, unpack } from './packing.ts'
import { unseal } from './sealing.ts'

const origin = { provider: 'test', destination: 'q' }
const message = (body) => ({ body, headers: [], properties: [], native: {} })

afterEach(() => vi.useRealTimers())

test('a batch gives back every body, an empty one and none at all included', async () => {
  await fc.assert(
    fc.property(fc.array(fc.option(fc.uint8Array().map((bytes) => Buffer.from(bytes)))), (bodies) => {
      expect(unpack(pack(origin, bodies.map(message)))).toEqual(
        bodies.map((body) => ({ ...origin, message: message(body) })),
      )
    }),
    { seed: 6, numRuns: 200 },
  )
})

test('a batch sealed in store version 1 keeps opening', () => {
  const sealed = Buffer.from(
    'QnTUlqHnX8Ip8WgmTMb4nUOr635XRZ6c3HQ995J6ZFa6+KL0w8aMwzZtzoXegdJwf1M0rIFI4UIhhGcpkPHL7V3i0O53iXnTouYMEdHZKJnvtq6QWX1ColoEdGbGg1ToSX6vbAeuPr4g5nnT3IIkSw0Y8GzxaoNyGixYS08IMWPvbFHE3MVXqr5JdUkR8mHxSQjd',
    'base64',
  )
  expect(unpack(unseal(Buffer.alloc(32, 7), sealed))).toEqual([{ ...origin, message: message(Buffer.from('kept')) }])
})

test('entries go after seven days', async () => {
  const home = mkdtempSync(join(tmpdir(), 'queuelens-journal-'))
  const store = new Store(home)
  onTestFinished(() => {
    store.close()
    rmSync(home, { recursive: true })
  })
  const journal = new Journal(store, {
    available: async () => true,
    get: async () => undefined,
    set: async () => undefined,
  })
  const writer = await journal.begin({ connection: { id: 'c', name: 'c' }, origin })
  writer.write([message(Buffer.from('x'))])
  const day = 24 * 3_600_000
  vi.setSystemTime(Date.now() + 6.9 * day)
  expect(journal.list(10)).toHaveLength(1)
  vi.setSystemTime(Date.now() + 0.2 * day)
  expect([journal.list(10), store.all('SELECT id FROM journal_batches')]).toEqual([[], []])
})
