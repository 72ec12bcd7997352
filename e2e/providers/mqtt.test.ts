import net from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { stringHeader } from '../../shared/model/headers.ts'
import { mqttClient } from '../brokers/clients/mqtt.ts'
import { startMosquitto } from '../brokers/mosquitto.ts'
import { LOOPBACK, listen } from '../brokers/process.ts'
import { connect, ctx, findings, startTap } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { tlsFront } from './servers.ts'

const { broker, client } = suiteBroker(startMosquitto, mqttClient)

const open = async (name, settings = {}) => (await connect('mqtt', { url: broker.url, ...settings })).open(name)
const withFields = (body, fields) =>
  outgoing(body, { properties: Object.entries(fields).map(([name, value]) => stringHeader(name, String(value))) })

test("a topic's slashes survive a tap and a resend", async () => {
  const topics = ['/yard/gate', 'yard/gate', 'yard//gate']
  const everything = await open('#')
  const tap = await startTap(everything)
  for (const topic of topics) await client.publish(topic, topic)
  await eventually(() => tap.messages.map(({ source }) => source)).toEqual(topics)
  await tap.stop()
  await client.subscribe('#')
  const copies = tap.messages.map((message) => everything.publish.adapt(message, 'mqtt').outgoing)
  expectAllOk(await everything.publish.send(copies, ctx))
  expect(await client.collected('#', '%p')).toEqual(topics.map((topic) => ({ topic, text: topic })))
})

test('+ matches one level, and a send through a filter must name a topic within it', async () => {
  const filter = await open('site/+/door')
  const tap = await startTap(filter)
  await client.publish('site/a/b/door', 'too deep')
  const sends = [outgoing('a'), withFields('b', { topic: 'other' }), withFields('c', { topic: 'site/a/door' })]
  expect(codesOf(await filter.publish.send(sends, ctx))).toEqual(['invalid-input', 'invalid-input', 'ok'])
  await eventually(() => tap.messages.map(textOf)).toEqual(['c'])
})

test.each(['$share/workers/jobs', 'a/#/b', 'a+', ''])('refuses the filter "%s"', async (filter) => {
  await expect(open(filter)).rejects.toMatchObject({ code: 'invalid-input' })
})

test.each(['5', '3.1.1'])('sends and receives at each QoS in MQTT %s', async (version) => {
  const topic = await open(uniqueName(), { version, qos: 2 })
  const tap = await startTap(topic)
  const sends = [0, 1, 2].map((qos) => withFields('a', { qos }))
  expectAllOk(await topic.publish.send(sends, ctx))
  await eventually(() => tap.messages.map(({ native }) => native.qos).sort()).toEqual([0, 1, 2])
})

test("a retained message is marked and diagnosed, and a copy does not replace the target's", async () => {
  const [source, target] = [await open(uniqueName()), await open(uniqueName())]
  await client.publish(source.name, 'state', ['-r'])
  expectAllOk(await target.publish.send([withFields('kept', { retain: true })], ctx))
  const tap = await startTap(source)
  await eventually(() => tap.messages).toMatchObject([{ native: { retain: true } }])
  expect(await findings(source, { messages: tap.messages })).toEqual(['retained-message'])
  expectAllOk(await target.publish.send([target.publish.adapt(tap.messages[0], 'mqtt').outgoing], ctx))
  const later = await startTap(target)
  await eventually(() => later.messages.map(textOf)).toEqual(['kept'])
})

test('MQTT 5 properties survive a copy, and their loss to 3.1.1 is named', async () => {
  const [source, target] = [await open(uniqueName()), await open(await client.subscribe(uniqueName()))]
  const tap = await startTap(source)
  const properties = [
    ['content-type', 'text/csv'],
    ['response-topic', 'back'],
    ['correlation-data', 'c-1'],
    ['user-property', 'a', 'b'],
  ]
  await client.publish(
    source.name,
    'x',
    properties.flatMap((property) => ['-D', 'publish', ...property]),
  )
  await eventually(() => tap.messages).toHaveLength(1)
  expectAllOk(await target.publish.send([target.publish.adapt(tap.messages[0], 'mqtt').outgoing], ctx))
  expect(await client.collected(target.name, '%C %R %D %P')).toMatchObject([{ text: 'text/csv back c-1 a:b' }])
  const old = await open(target.name, { version: '3.1.1' })
  expect(old.publish.adapt(tap.messages[0], 'mqtt').losses).toEqual([expect.stringContaining('3.1.1')])
})

test.each([
  ['an overlong header', { headers: [stringHeader('trace', 'x'.repeat(70_000))] }],
  ['a header of two lines', { headers: [stringHeader('trace', 'one\ntwo')] }],
  ['a wildcard as its response topic', { properties: [stringHeader('replyTo', 'back/#')] }],
  ['a zero byte in its content type', { properties: [stringHeader('contentType', 'a\0b')] }],
])('a message with %s fails alone, and a copy names the loss', async (_, parts) => {
  const topic = await open(await client.subscribe(uniqueName()))
  const { outgoing: copy, losses } = topic.publish.adapt({ ...outgoing('copy', parts), native: {} }, 'kafka')
  const results = await topic.publish.send([outgoing('a'), outgoing('bad', parts), copy], ctx)
  expect(codesOf(results)).toEqual(['ok', 'invalid-input', 'ok'])
  expect(losses).toEqual([expect.stringContaining('dropped')])
  expect(await client.collected(topic.name, '%p')).toMatchObject([{ text: 'a' }, { text: 'copy' }])
})

test("a real client's ID is never taken over", async () => {
  const name = await client.subscribe(uniqueName(), 'gateway-7')
  await client.publish(name, 'waiting for its owner')
  await (await startTap(await open(name, { clientId: 'gateway-7' }))).stop()
  expect(await client.collected(name, '%p')).toMatchObject([{ text: 'waiting for its owner' }])
})

test('signs in, names a wrong password without showing it, and reports a forbidden send', async () => {
  const url = `mqtt://${broker.username}:${encodeURIComponent(broker.password)}@${LOOPBACK}:${broker.port}`
  const sends = ['allowed/a', 'denied/a'].map((topic) => withFields('x', { topic }))
  expect(codesOf(await (await open('#', { url })).publish.send(sends, ctx))).toEqual(['ok', 'forbidden'])
  const refusal = await open('#', { url, password: 'wrong-password' }).catch((error) => error)
  expect(refusal.code).toBe('auth')
  expect(refusal.message + refusal.hint).not.toContain('wrong-password')
})

test('connects over TLS', async () => {
  const front = await tlsFront(broker.port)
  const url = `mqtts://localhost:${front.port}`
  await connect('mqtt', { url, ...front.client })
  await expect(connect('mqtt', { url })).rejects.toMatchObject({ code: 'tls' })
})

test('falls back to 3.1.1 where a broker refuses version 5', async () => {
  const versionAt = (connectPacket) => connectPacket[connectPacket.indexOf('MQTT') + 4]
  const oldBroker = net.createServer((socket) => {
    let received = Buffer.alloc(0)
    socket.on('error', () => undefined)
    socket.on('data', (chunk) => {
      const isFirst = received.length === 0
      received = Buffer.concat([received, chunk])
      if (isFirst) socket.write(Buffer.of(0x20, 2, 0, versionAt(received) === 4 ? 0 : 1))
    })
  })
  onTestFinished(() => void oldBroker.close())
  const topic = await open('a', { url: `mqtt://${LOOPBACK}:${await listen(oldBroker)}` })
  expect((await topic.describe(ctx)).settings).toContainEqual({ name: 'MQTT version', value: '3.1.1' })
})
