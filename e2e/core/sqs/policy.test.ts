import { expect, test } from 'vitest'
import { YES } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { server, aws, setUp, drained } = sqsSuite()

test('production starts read-only, for every way of changing it, and can be lifted', async () => {
  const { run, fails, save, capture, place, connection, queue } = await setUp({
    bodies: ['live'],
    connection: { environment: 'production' },
  })
  const { capture: id } = await capture('messages.peek', place)
  const elsewhere = { connection: await save('sqs', server.settings), destination: queue }
  const attempts = {
    'messages.receive': { ...place, capture: id },
    'messages.send': { ...place, body: 'x' },
    'messages.delete': { ...place, selection: { capture: id } },
    'destinations.purge': place,
    'transfer.move': { ...place, target: elsewhere },
    'transfer.copy': { ...elsewhere, target: place },
    'transfer.redrive': place,
    'transfer.replay': { ...place, selection: { capture: id } },
    'watches.run': place,
    'connections.roundTrip': place,
  }
  for (const [name, input] of Object.entries(attempts)) {
    expect([
      name,
      (await fails(name, input, { consent: { confirmed: true, risk: true, typedName: queue } })).code,
    ]).toEqual([name, 'read-only'])
  }
  expect((await fails('transfer.copy', attempts['transfer.copy'])).connection).toBe(connection)
  await run('connections.lift', { connection, lifted: true })
  expect((await fails('messages.send', { ...place, body: 'x' })).question.points).toEqual([
    expect.stringContaining('is production.'),
  ])
  const { leases } = await capture('messages.receive', place, { max: 1 })
  await run('connections.lift', { connection, lifted: false })
  expect((await fails('leases.settle', { leases, outcome: 'ack' }, YES)).code).toBe('read-only')
  await run('leases.settle', { leases, outcome: 'release' })
  expect(await drained(queue)).toEqual(['live'])
})

test('a purge takes the destination’s name, and no other yes', async () => {
  const { run, fails, place, queue } = await setUp({ bodies: ['x'] })
  expect(
    (await fails('destinations.purge', place, { consent: { confirmed: true, typedName: 'other' } })).question.points,
  ).toContain('A purge cannot be undone.')
  expect((await aws.counts(queue)).ready).toBe(1)
  await run('destinations.purge', place, { consent: { typedName: queue } })
  expect((await aws.counts(queue)).ready).toBe(0)
})
