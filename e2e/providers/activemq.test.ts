import { expect, onTestFinished, test } from 'vitest'
import { provider } from '../../electron/providers/activemq/index.ts'
import { startActiveMq } from '../brokers/activemq.ts'
import { activeMqClient } from '../brokers/clients/activemq.ts'
import { browse, connect, ctx, findings, readCtx, take, testSteps } from '../conformance/harness.ts'
import { expectAllOk, outgoing } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer, tlsFront } from './servers.ts'

const { broker, client } = suiteBroker(() => startActiveMq({ password: 't3st#a@b:c/d%41?' }), activeMqClient)

async function queue(bodies = [], headers = {}) {
  const name = uniqueName()
  await client.createQueue(name)
  await client.send(name, bodies, headers)
  return (await connect('activemq', { url: broker.url })).open(name)
}

test('a wrong password or port is named', async () => {
  const at = (port) => ({ url: `stomp://127.0.0.1:${port}`, username: broker.username, password: broker.password })
  await connect('activemq', at(broker.port))
  await expect(connect('activemq', { ...at(broker.port), password: 'wrong' })).rejects.toMatchObject({ code: 'auth' })
  await expect(connect('activemq', at(broker.openWirePort))).rejects.toThrow('is the OpenWire port')
  await expect(connect('activemq', at((await httpServer(() => undefined)).port))).rejects.toThrow(
    'is the web admin console',
  )
})

test('TLS is verified, with a CA and a client certificate', async () => {
  const front = await tlsFront(broker.port)
  const settings = { url: `stomp+ssl://localhost:${front.port}`, username: broker.username, password: broker.password }
  expect((await testSteps('activemq', { ...settings, ...front.client })).failed).toEqual([])
  expect((await testSteps('activemq', settings)).failed).toMatchObject([{ name: 'TLS' }])
})

test('without Jolokia it lists by advisories, and still creates nothing unasked', async () => {
  const [empty, full] = [await queue(), await queue(['a'])]
  const { connection, open } = await connect('activemq', { url: broker.stompUrl })
  expect((await connection.list(ctx)).map(({ name }) => name)).toEqual(expect.arrayContaining([empty.name, full.name]))
  await open(empty.name)
  expect(await browse(await open(full.name))).toMatchObject([{ redelivered: false }])
  await expect(open('ordres')).rejects.toMatchObject({ question: { kind: 'confirm' } })
  await expect(open('a,b')).rejects.toMatchObject({ code: 'invalid-input' })
  expect((await client.names()).join()).not.toContain('ordres')
})

test('a browse shows all 450, or says how many it shows', async () => {
  const context = readCtx()
  const seen = await browse(await queue(numbered(450)), Infinity, undefined, context)
  expect(context.cuts).toEqual(seen.length === 450 ? [] : [expect.stringContaining(`${seen.length} of 450`)])
})

test('acknowledging one message hides no other, and a long queue streams in order', async () => {
  const endpoint = await queue(numbered(1200))
  const held = await take(endpoint, 2)
  expectAllOk(await endpoint.receive.settle([held[0]], 'ack', ctx))
  expect(await client.counts(endpoint.name)).toEqual({ ready: 1198, inFlight: 1 })
  const streamed = []
  for await (const batch of endpoint.receive.take({ max: Infinity, waitSeconds: 0, streaming: true }, ctx)) {
    streamed.push(...batch.map(({ message }) => String(message.body)))
    expectAllOk(await endpoint.receive.settle(batch, 'ack', ctx))
  }
  expect(streamed).toEqual(numbered(1200).slice(2))
})

test('text stays text, bytes stay bytes, and a map message is not passed off as empty', async () => {
  const [source, target] = [await queue(['text', Buffer.from('bytes')]), await queue()]
  await client.send(source.name, ['<map><entry><string>a</string><string>b</string></entry></map>'], {
    transformation: 'jms-map-xml',
  })
  const messages = await browse(source)
  const [text, bytes, map] = messages.map((message) => target.publish.adapt(message, 'activemq'))
  expect(map).toMatchObject({ ok: false, error: { code: 'unsupported' } })
  expectAllOk(await target.publish.send([text.outgoing, bytes.outgoing], ctx))
  expect((await client.drain(target.name)).map(({ headers }) => headers['content-length'])).toEqual([undefined, 5])
  expect(provider.shapes[0].build([{ message: messages[1], handle: '' }], { destination: 'q' })).toMatchObject({
    eventSource: 'aws:mq',
    messages: [{ messageType: 'jms/bytes-message', data: btoa('bytes'), destination: { physicalName: 'q' } }],
  })
})

test('awkward header names are read, and types that STOMP lacks are named', async () => {
  const endpoint = await queue(['a'], { hasOwnProperty: 'x', zebra: 'y' })
  expect((await browse(endpoint))[0].headers.map(({ name }) => name).sort()).toEqual(['hasOwnProperty', 'zebra'])
  const typed = { ...outgoing('a', { headers: [{ name: 'weight', type: 'double', value: '2.0' }] }), native: {} }
  expect(endpoint.publish.adapt(typed, 'rabbitmq').losses).toEqual([expect.stringContaining('double to string')])
})

test('dead-lettering does not discard a non-persistent message', async () => {
  const endpoint = await queue(['fragile'], { persistent: 'false' })
  expectAllOk(await endpoint.receive.settle(await take(endpoint, 1), 'dead-letter', ctx))
  expect(await client.drain('ActiveMQ.DLQ')).toMatchObject([
    { body: Buffer.from('fragile'), headers: { 'original-destination': `/queue/${endpoint.name}` } },
  ])
})

test('dead-lettering is refused where the copy would lose a header', async () => {
  const endpoint = await queue(['kept'], { 'odd name': 'x' })
  const held = await take(endpoint, 1)
  expect(await endpoint.receive.settle(held, 'dead-letter', ctx)).toMatchObject([
    { error: { code: 'unsupported', message: expect.stringContaining('odd name') } },
  ])
  expectAllOk(await endpoint.receive.settle(held, 'release', ctx))
  expect(await client.drain(endpoint.name)).toMatchObject([{ headers: { 'odd name': 'x' } }])
})

test('diagnosis finds a consumer on the topic of the same name, and one at its prefetch limit', async () => {
  const endpoint = await queue(numbered(3))
  expect(await findings(endpoint)).toEqual([])
  onTestFinished(client.subscribe(`/topic/${endpoint.name}`).stop)
  await eventually(() => findings(endpoint)).toEqual(['queue-topic-mix-up'])
  onTestFinished(client.subscribe(endpoint.name, { ack: 'client-individual', 'activemq.prefetchSize': 2 }).stop)
  await eventually(() => findings(endpoint)).toEqual(['prefetch-limit'])
})
