import { expect, test } from 'vitest'
import { numbered } from '../../support/names.ts'
import { sqsSuite } from './suite.ts'

const { aws, setUp } = sqsSuite()

test('an expired lease, a message id, a handle and another caller’s lease are all refused', async () => {
  const { core, run, capture, place, queue } = await setUp({ bodies: ['once'] })
  const first = await capture('messages.receive', place, { max: 1, visibilitySeconds: 1 })
  await expect.poll(async () => (await first.rows())[0].lease.state, { timeout: 5_000 }).toBe('expired')
  const second = await capture('messages.receive', place, { max: 1, waitSeconds: 5 })
  const { value: handle } = await run('leases.reveal', { lease: second.leases[0] })
  const refusals = await run('leases.settle', {
    leases: [first.leases[0], (await second.rows())[0].id, handle],
    outcome: 'ack',
  })
  expect(refusals.map(({ error }) => error.message)).toEqual([
    expect.stringContaining('visibility timeout has passed'),
    expect.stringContaining('a message id'),
    expect.stringContaining('the broker’s handle'),
  ])
  const stranger = await core.client({ surface: 'cli' }).run('leases.settle', { leases: second.leases, outcome: 'ack' })
  expect(stranger.value[0].error.code).toBe('lease-void')
  expect((await run('captures.message', { capture: second.capture, row: 0 })).input).not.toContain(handle)
  expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 1 })

  const [settled, again] = await Promise.all(
    [1, 2].map(() => run('leases.settle', { leases: second.leases, outcome: 'ack' })),
  )
  expect([settled[0], again[0]].filter(({ error }) => !error)).toEqual([{ lease: second.leases[0], state: 'acked' }])
  expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 0 })
})

test('automatic extension outlasts the timeout, and closing releases', async () => {
  const { client, run, capture, place, queue } = await setUp({ bodies: ['kept'] })
  const { result } = await capture('messages.receive', place, { max: 1, visibilitySeconds: 2, autoExtend: true })
  await expect
    .poll(async () => (await run('leases.list'))[0].expiresAt, { timeout: 10_000 })
    .toBeGreaterThan(result.leases[0].expiresAt + 2_000)
  expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 1 })
  await client.close()
  expect(await aws.counts(queue)).toEqual({ ready: 1, inFlight: 0 })
})

test('2,000 can be held, and no more', async () => {
  const { run, fails, capture, place, queue } = await setUp({ bodies: numbered(2_005) })
  const { capture: id, leases } = await capture('messages.receive', place, { max: 2_000, visibilitySeconds: 300 })
  expect((await fails('messages.receive', { ...place, capture: id, max: 1 })).code).toBe('too-large')
  await run('leases.settle', { leases, outcome: 'ack' })
  expect(await aws.counts(queue)).toEqual({ ready: 5, inFlight: 0 })
})

test('"leave" lets the timeout run on what it has written out', async () => {
  const { run, place, queue } = await setUp({ bodies: numbered(3) })
  const lines = []
  const write = async (written) => void lines.push(...written)
  await run(
    'messages.receive',
    { ...place, afterwards: 'leave', visibilitySeconds: 60, template: '{{input.body}}' },
    { write },
  )
  expect([lines.sort(), await aws.counts(queue)]).toEqual([numbered(3), { ready: 0, inFlight: 3 }])
})

test('dead-lettering needs a route', async () => {
  const { fails, capture, place } = await setUp({ bodies: ['x'] })
  const { leases } = await capture('messages.receive', place, { max: 1 })
  expect((await fails('leases.settle', { leases, outcome: 'dead-letter' })).message).toContain('no dead-letter route')
})
