import { expect, test, vi } from 'vitest'
import { createStore } from 'zustand'

const open = new Set<string>()
const reads: PromiseWithResolvers<unknown>[] = []
let opened = 0

function answer(name: string, input) {
  if (name === 'captures.open') return { capture: [...open.add(`c${++opened}`)].at(-1) }
  if (name === 'captures.close') return open.delete(input.capture)
  if (name === 'captures.view') return { total: 0, matched: 0 }
  reads.push(Promise.withResolvers())
  return reads.at(-1).promise
}

const request = async (_channel, { name, input }) => name && { ok: true, value: await answer(name, input) }
vi.stubGlobal('window', { queuelens: { onPush: () => undefined, request } })
const { Reader } = await import('./reader.ts')

test('closing a destination during a read leaves no capture open', async () => {
  const reader = new Reader(
    { connection: 'local', destination: 'orders' },
    createStore(() => ({})),
  )
  const reading = reader.read('messages.receive', { waitSeconds: 20 })
  await vi.waitUntil(() => reads.length === 1)
  expect(open.size).toBe(1)

  reader.close()
  // A cancelled read ends with a summary, and what it received meanwhile is held in its capture.
  reads[0].resolve({ stopped: 'cancelled', notes: [] })
  await reading
  expect([...open]).toEqual([])
})
