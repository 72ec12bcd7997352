import net from 'node:net'
import { headers } from '@nats-io/transport-node'
import { expect, onTestFinished, test } from 'vitest'
import { stringHeader } from '../../shared/model/headers.ts'
import { natsClient } from '../brokers/clients/nats.ts'
import { startNats } from '../brokers/nats.ts'
import { LOOPBACK } from '../brokers/process.ts'
import { bodiesFrom, browse, connect, ctx, findings, startTap, take, testSteps } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'

const { broker: server, client } = suiteBroker(startNats, natsClient)

const open = async (name, settings = {}) => (await connect('nats', { url: server.url, ...settings })).open(name)
const to = (subject, body = 'x') => outgoing(body, { properties: [stringHeader('natsSubject', subject)] })

async function stage(count, options = {}) {
  const name = await client.create(uniqueName(), options)
  await client.send(name, numbered(count))
  return { name, stream: await open(`stream:${name}`), worker: await open(`consumer:${name}/worker`) }
}

test('a wildcard tap names each subject, and takes nothing from a queue group', async () => {
  const served = []
  client.connection.subscribe('jobs.*', { queue: 'workers', callback: (_, message) => served.push(message.subject) })
  await client.connection.flush()
  const group = await open('queue:workers/jobs.*')
  const tap = await startTap(group)
  const subjects = numbered(20).map((name) => `jobs.${name}`)
  for (const subject of ['jobs.too.deep', ...subjects]) client.connection.publish(subject)
  await eventually(() => tap.messages.map(({ source }) => source)).toEqual(subjects)
  await eventually(() => served).toEqual(subjects)
  await expect(browse(group)).rejects.toMatchObject({ code: 'unsupported' })
})

test('a receive joins the queue group for just its maximum, and does not pretend to release', async () => {
  let served = 0
  let sent = 0
  client.connection.subscribe('work', { queue: 'workers', callback: () => served++ })
  const group = await open('queue:workers/work')
  const sending = setInterval(() => client.connection.publish('work', String(sent++)), 5)
  const taken = await take(group, 3, { waitSeconds: 20 }).finally(() => clearInterval(sending))
  expect(taken).toHaveLength(3)
  await eventually(() => served).toBe(sent - 3)
  expect(await group.receive.risks(ctx)).toHaveLength(1)
  expect(codesOf(await group.receive.settle(taken.slice(0, 1), 'release', ctx))).toEqual(['unsupported'])
})

test.each(['a b', 'a..b', '>.a', 'a\r\nPUB b 0', 'stream:a.b', 'consumer:a'])('refuses the name %j', async (name) => {
  await expect(open(name)).rejects.toMatchObject({ code: 'invalid-input' })
})

test('a work queue is browsed with no consumer and no delivery', async () => {
  const { name, stream, worker } = await stage(5, { stream: { retention: 'workqueue' } })
  expect(await bodiesFrom(stream)).toEqual(numbered(5))
  expect(await bodiesFrom(worker)).toEqual(numbered(5))
  const consumers = await Array.fromAsync(client.manager.consumers.list(name))
  expect(consumers).toMatchObject([{ name: 'worker', delivered: { consumer_seq: 0 } }])
})

test('starts by time and by count over removed messages, and names an expired position', async () => {
  const { name, stream } = await stage(30)
  await new Promise((resolve) => setTimeout(resolve, 5))
  await client.send(name, ['late'])
  for (const seq of [1, 2, 3, 28, 29, 30]) await client.manager.streams.deleteMessage(name, seq, false)
  const all = await browse(stream)
  expect(all.map(textOf)).toEqual([...numbered(27).slice(3), 'late'])
  expect(await bodiesFrom(stream, { kind: 'last', count: 3 })).toEqual(['m026', 'm027', 'late'])
  expect(await bodiesFrom(stream, { kind: 'time', at: all.at(-1).sentAt })).toEqual(['late'])
  await expect(bodiesFrom(stream, { kind: 'position', position: '2' })).rejects.toMatchObject({
    code: 'position-expired',
  })
})

test("a consumer's backlog follows its filter and what it has acknowledged", async () => {
  const name = uniqueName()
  await client.create(name, { stream: { subjects: [`${name}.*`] }, consumer: { filter_subject: `${name}.eu` } })
  const sends = ['eu', 'us', 'eu', 'us', 'eu'].map((region, index) => to(`${name}.${region}`, `${region}${index}`))
  expectAllOk(await (await open(`stream:${name}`)).publish.send(sends, ctx))
  const worker = await open(`consumer:${name}/worker`)
  expectAllOk(await worker.receive.settle(await take(worker, 1), 'ack', ctx))
  expect(await bodiesFrom(worker)).toEqual(['eu2', 'eu4'])
})

test('a copy is not swallowed as a duplicate, and a swallowed send is not reported as stored', async () => {
  const { name, stream } = await stage(0)
  const sent = headers()
  sent.set('tenant', 'north')
  await client.send(name, ['once'], { msgID: 'id-1', headers: sent })
  const [message] = await browse(stream)
  const again = [outgoing('twice', { headers: message.headers }), stream.publish.adapt(message, 'nats').outgoing]
  expect(codesOf(await stream.publish.send(again, ctx))).toEqual(['invalid-input', 'ok'])
  const stored = (await client.drain(name, 'worker')).map((each) => `${each.string()} ${each.headers.get('tenant')}`)
  expect(stored).toEqual(['once north', 'once north'])
})

test('headers that the client library refuses or rounds off are read exactly, by every way of looking', async () => {
  const { name, stream, worker } = await stage(0)
  const tap = await startTap(await open(name))
  const block = 'NATS/1.0\r\nhop: a\r\nodd name: b\r\nraw: \xff\xfe\r\nhop: c\r\n\r\n'
  const socket = net.connect(server.port, LOOPBACK).resume()
  onTestFinished(() => void socket.destroy())
  socket.write(
    `CONNECT {"headers":true}\r\nHPUB ${name} ${block.length} ${block.length + 1}\r\n${block}x\r\n`,
    'latin1',
  )
  await eventually(() => stream.stats({}, ctx)).toMatchObject({ depth: 1 })
  const expected = [
    {
      headers: [
        stringHeader('hop', 'a'),
        stringHeader('odd name', 'b'),
        { name: 'raw', type: 'binary', value: '//4=' },
        stringHeader('hop', 'c'),
      ],
    },
  ]
  expect(await browse(stream)).toMatchObject(expected)
  expect((await take(worker, 1)).map(({ message }) => message)).toMatchObject(expected)
  await eventually(() => tap.messages).toMatchObject(expected)
})

test('a refused acknowledgement leaves the delivery unsettled', async () => {
  const { name } = await stage(1)
  const worker = await open(`consumer:${name}/worker`, server.puller)
  const held = await take(worker, 1)
  for (const outcome of ['ack', 'release'])
    expect(codesOf(await worker.receive.settle(held, outcome, ctx))).toEqual(['forbidden'])
  expect(await client.manager.consumers.info(name, 'worker')).toMatchObject({ num_ack_pending: 1 })
})

test('term ends deliveries where the stream keeps the message, and is refused where it would not', async () => {
  const kept = await stage(1)
  expectAllOk(await kept.worker.receive.settle(await take(kept.worker, 1), 'dead-letter', ctx))
  expect(await client.manager.consumers.info(kept.name, 'worker')).toMatchObject({ num_ack_pending: 0, num_pending: 0 })
  expect(await bodiesFrom(kept.stream)).toEqual(numbered(1))
  const { worker } = await stage(1, { stream: { retention: 'workqueue' } })
  expect(codesOf(await worker.receive.settle(await take(worker, 1), 'dead-letter', ctx))).toEqual(['unroutable'])
})

test('a consumer whose one ack settles other messages cannot be received from', async () => {
  expect((await stage(1, { consumer: { ack_policy: 'all' } })).worker.receive).toBeUndefined()
})

test("diagnoses a durable's pending and redelivered messages", async () => {
  const { stream, worker } = await stage(3, { consumer: { max_ack_pending: 2, max_deliver: 5 } })
  expect(await worker.receive.risks(ctx)).toMatchObject([{ deliveryLimit: 5 }])
  expect(await findings(stream)).toEqual(['pending-without-worker'])
  const held = await take(worker, 3)
  expect(await findings(worker)).toEqual(['max-ack-pending'])
  expectAllOk(await worker.receive.settle(held, 'release', ctx))
  const again = await take(worker, 1)
  expect(JSON.stringify(again[0].message)).not.toContain(again[0].handle.value)
  expect(await findings(worker, { processingSeconds: 45 })).toEqual([
    'max-ack-pending',
    'redelivered',
    'ack-wait-too-short',
  ])
  expect((await stream.describe(ctx)).tables[0].rows[0].slice(0, 4)).toEqual(['worker', '1', '2', '1'])
})

test('names a wrong password without showing it, and what the user may not do', async () => {
  const refusal = await open('a', { ...server.limited, password: 'wrong-password' }).catch((error) => error)
  expect(refusal.code).toBe('auth')
  expect(refusal.message + refusal.hint).not.toContain('wrong-password')
  const { connection, open: openLimited } = await connect('nats', { url: server.url, ...server.limited })
  const everything = await openLimited('>')
  expect(codesOf(await everything.publish.send([to('allowed.a'), to('denied.a')], ctx))).toEqual(['ok', 'forbidden'])
  await expect(startTap(await openLimited('denied.a'))).rejects.toMatchObject({ code: 'forbidden' })
  await expect(connection.list(ctx)).rejects.toMatchObject({ code: 'forbidden' })
})

test('connects over TLS, and never goes on without it', async () => {
  const secure = await startNats({ tls: true })
  onTestFinished(secure.stop)
  expect((await testSteps('nats', secure.tlsSettings)).failed).toEqual([])
  await expect(connect('nats', { url: secure.tlsSettings.url })).rejects.toMatchObject({ code: 'tls' })
  await expect(connect('nats', { url: server.url.replace('nats:', 'tls:') })).rejects.toMatchObject({ code: 'tls' })
})
