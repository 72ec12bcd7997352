import { expect, test } from 'vitest'
import { natsClient } from '../brokers/clients/nats.ts'
import { startNats } from '../brokers/nats.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { openCore, YES } from './harness.ts'

const { broker: server, client: nats } = suiteBroker(startNats, natsClient)

async function setUp(bodies, { source = {}, target = {} } = {}) {
  const app = openCore()
  const connection = await app.save('nats', { url: server.url })
  const [from, to] = [await nats.create(uniqueName('from'), source), await nats.create(uniqueName('to'), target)]
  await nats.send(from, bodies)
  const place = { connection, destination: `consumer:${from}/worker` }
  return { ...app, from, to, place, move: { ...place, target: { connection, destination: `stream:${to}` } } }
}
const drained = async (stream) => (await nats.drain(stream, 'worker')).map((message) => message.string()).sort()

test('a restore keeps each message’s own subject, and says who else gets it', async () => {
  const { run, fails, place, from } = await setUp([], { source: { stream: { subjects: ['orders.*'] } } })
  for (const subject of ['orders.new', 'orders.paid']) await nats.send(subject, [subject])
  await run('messages.receive', { ...place, afterwards: 'ack' }, { write: async () => undefined })
  const [{ id: entry }] = await run('journal.list')
  expect((await fails('journal.restore', { entry })).question.points[0]).toContain('gets them again too')
  await run('journal.restore', { entry }, YES)
  expect((await nats.drain(from, 'worker')).map(({ subject }) => subject)).toEqual(['orders.new', 'orders.paid'])
})

test('nothing is moved to an interest stream', async () => {
  const { fails, move, from } = await setUp(['keep-me'], { target: { stream: { retention: 'interest' } } })
  expect((await fails('transfer.move', move, YES)).message).toContain('could lose messages')
  expect(await drained(from)).toEqual(['keep-me'])
})

test('a move also takes what was released before it', async () => {
  const { run, place, move, to } = await setUp(numbered(10))
  await run('messages.receive', { ...place, max: 6, afterwards: 'release' }, { write: async () => undefined })
  expect(await run('transfer.move', move, YES)).toMatchObject({ removed: 10, incomplete: false })
  expect(await drained(to)).toEqual(numbered(10))
})

test('a consumer’s window cuts a filtered move short, which is said, and does not hinder a plain one', async () => {
  const { run, move } = await setUp(numbered(60), { source: { consumer: { max_ack_pending: 20 } } })
  expect(await run('transfer.move', { ...move, where: 'm060' }, YES)).toMatchObject({
    incomplete: true,
    summary: expect.stringContaining('max_ack_pending'),
  })
  expect(await run('transfer.move', move, YES)).toMatchObject({ removed: 60, incomplete: false })
})
