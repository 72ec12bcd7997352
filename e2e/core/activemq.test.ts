import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startActiveMq } from '../brokers/activemq.ts'
import { activeMqClient } from '../brokers/clients/activemq.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { openCore, YES } from './harness.ts'

const { broker, client: stomp } = suiteBroker(startActiveMq, activeMqClient)

async function setUp(bodies, settings = broker.settings) {
  const app = openCore()
  const connection = await app.save('activemq', settings)
  const queue = uniqueName('q')
  await stomp.createQueue(queue)
  await stomp.send(queue, bodies)
  return { ...app, connection, queue, place: { connection, destination: queue } }
}
const drained = async (queue) => (await stomp.drain(queue)).map(({ body }) => body.toString())

test('acknowledging takes one message, and releasing one frees its whole batch and says so', async () => {
  const { run, capture, place, queue } = await setUp(['a', 'b', 'c'])
  const { leases } = await capture('messages.receive', place, { max: 3 })
  await run('leases.settle', { leases: [leases[1]], outcome: 'ack' })
  expect(await run('leases.settle', { leases: [leases[0]], outcome: 'release' })).toEqual(
    [0, 2].map((at) => ({ lease: leases[at], state: 'released' })),
  )
  await expect.poll(() => stomp.counts(queue)).toEqual({ ready: 2, inFlight: 0 })
  expect(await drained(queue)).toEqual(['a', 'c'])
})

test('a dead letter is redriven to its original destination, with nothing to ask', async () => {
  const { run, capture, connection, place, queue } = await setUp(['poison'])
  await run('leases.settle', {
    leases: (await capture('messages.receive', place, { max: 1 })).leases,
    outcome: 'dead-letter',
  })
  expect(await run('transfer.redrive', { connection, destination: 'ActiveMQ.DLQ' })).toMatchObject({
    removed: 1,
    notes: [expect.stringContaining('record of its death')],
  })
  expect(await drained(queue)).toEqual(['poison'])
})

test('no yes moves messages to a misspelt queue, or lets a read-only look create one', async () => {
  const { core, fails, connection, place, queue } = await setUp(['keep-me'])
  const misspelt = { connection, destination: 'ordres' }
  expect((await fails('transfer.move', { ...place, target: misspelt }, YES)).code).toBe('not-found')
  expect((await core.client({ surface: 'cli', readOnly: true }).run('messages.peek', misspelt, YES)).error.code).toBe(
    'not-found',
  )
  expect(await stomp.names()).not.toContain('ordres')
  expect(await drained(queue)).toEqual(['keep-me'])
})

test('with no counts to go by, a move to the same queue still ends', async () => {
  const { run, place, queue } = await setUp(numbered(30), { url: broker.stompUrl })
  expect(await run('transfer.move', { ...place, target: place })).toMatchObject({ sent: 30, removed: 30 })
  expect(await drained(queue)).toEqual(numbered(30))
})

test('the last of 450 is found and exported', async () => {
  const { run, capture, place, home } = await setUp([...numbered(449), 'needle'])
  expect((await capture('messages.peek', place, { where: 'needle' })).result).toMatchObject({
    delivered: 1,
    examined: 450,
  })
  expect(await run('transfer.export', { ...place, file: join(home, 'all.ndjson'), format: 'ndjson' })).toMatchObject({
    delivered: 450,
    stopped: 'end',
  })
})

test('a dead letter is not redriven to a topic that nobody hears, nor to a queue that is gone', async () => {
  const { run, place, queue } = await setUp([])
  const topic = uniqueName('unheard')
  await stomp.createTopic(topic)
  for (const origin of [`/topic/${topic}`, '/queue/deleted'])
    await stomp.send(queue, [origin], { 'original-destination': origin, dlqDeliveryFailureCause: 'failed' })
  const report = await run('transfer.redrive', place, YES)
  expect([report.removed, report.failures.map(({ code }) => code)]).toEqual([0, ['unroutable', 'not-found']])
  await expect.poll(() => stomp.counts(queue)).toEqual({ ready: 2, inFlight: 0 })
})
