import { expect, test } from 'vitest'
import { mockEndpoint, openCore, RISK } from './harness.ts'

/** A mock of a broker that gives no count, has a delivery limit and a lock it cannot extend, and orders its one group. */
function setUp() {
  const taken = []
  const sent = []
  const ok = (items) => items.map(() => ({ ok: true }))
  const message = { body: Buffer.from('head'), headers: [], properties: [], native: {} }
  const endpoint = {
    kind: 'queue',
    orderedGroups: true,
    receive: {
      releaseScope: 'message',
      risks: async () => [{ explanation: 'It is dropped after one delivery.', deliveryLimit: 1 }],
      async *take() {
        if (taken.push(message) === 1)
          yield [
            { message, handle: { kind: 'lock', value: 'x' }, expiresAt: Date.now() + 60_000, lost: () => undefined },
          ]
      },
      settle: async (deliveries) => ok(deliveries),
    },
    publish: {
      adapt: (outgoing) => ({ ok: true, outgoing, losses: [] }),
      send: async (batch) => sent.push(...batch) && ok(batch),
    },
  }
  const place = { connection: 'amqp10://127.0.0.1:1', destination: 'from' }
  return { ...openCore({ providers: { amqp10: mockEndpoint(endpoint) } }), taken, sent, place }
}

test('a move that must hold everything first makes the risk check, and says that more may be blocked', async () => {
  const { run, fails, taken, sent, place } = setUp()
  const move = { ...place, target: { ...place, destination: 'to' } }
  expect([(await fails('transfer.move', move)).question.kind, taken]).toEqual(['risk', []])
  expect(await run('transfer.move', move, RISK)).toMatchObject({ removed: 1, incomplete: true })
  expect(sent).toHaveLength(1)
})

test('a lock that the broker cannot extend is not reported as extended', async () => {
  const { run, capture, place } = setUp()
  const { leases } = await capture('messages.receive', place, { max: 1 }, RISK)
  expect(await run('leases.extend', { leases, seconds: 600 })).toMatchObject([
    { state: 'held', error: { code: 'unsupported' } },
  ])
})
