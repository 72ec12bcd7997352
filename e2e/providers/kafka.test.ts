import { spawn } from 'node:child_process'
import avro from 'avsc'
import protobuf from 'protobufjs'
import { expect, onTestFinished, test } from 'vitest'
import { provider } from '../../electron/providers/kafka/index.ts'
import { stringHeader } from '../../shared/model/headers.ts'
import { kafkaClient } from '../brokers/clients/kafka.ts'
import { run } from '../brokers/install.ts'
import { startKafka } from '../brokers/kafka.ts'
import { freePorts, LOOPBACK } from '../brokers/process.ts'
import { bodiesFrom, browse, connect, ctx, findings, readCtx, testSteps } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer, tlsFront } from './servers.ts'

const { broker, client } = suiteBroker(() => startKafka({ brokers: 2 }), kafkaClient)

const open = async (name, settings = {}) => (await connect('kafka', { url: broker.url, ...settings })).open(name)
const newTopic = async (options = {}) => open(await client.create(uniqueName(), options))
const placed = (body, partition, timestamp) =>
  outgoing(body, { properties: [stringHeader('partition', `${partition}`), stringHeader('timestamp', `${timestamp}`)] })
const copy = async (messages, target) =>
  expectAllOk(
    await target.publish.send(
      messages.map((message) => target.publish.adapt(message, 'kafka').outgoing),
      ctx,
    ),
  )
const removeBefore = (topic, offset) =>
  client.admin.deleteRecords({ topics: [{ name: topic, partitions: [{ partition: 0, offset: BigInt(offset) }] }] })

test('repeated headers keep their order through a read and a copy', async () => {
  const [source, target] = [await newTopic(), await newTopic()]
  await client.send(source.name, ['a'], ['-H', 'hop=gateway', '-H', 'trace=t1', '-H', 'hop=billing'])
  const messages = await browse(source)
  expect(messages[0].headers.map(({ name, value }) => `${name}=${value}`)).toEqual([
    'hop=gateway',
    'trace=t1',
    'hop=billing',
  ])
  await copy(messages, target)
  expect(await client.lines(target.name, '%h')).toEqual(['hop=gateway,trace=t1,hop=billing'])
})

test('an empty value, a tombstone, null and two quotes stay four different records', async () => {
  const [source, target] = [await newTopic(), await newTopic()]
  await client.kcat(['-P', '-t', source.name, '-K:'], 'a:\n')
  await client.kcat(['-P', '-t', source.name, '-K:', '-Z'], 'b:\nc:null\n""\n')
  const messages = await browse(source)
  expect(messages.map(({ body, native }) => [native.key, body && String(body)])).toEqual([
    ['a', ''],
    ['b', null],
    ['c', 'null'],
    [null, '""'],
  ])
  await copy(messages, target)
  expect(await client.lines(target.name, '%K %S')).toEqual(['1 0', '1 -1', '1 4', '-1 2'])
})

test("reads the Java producer's four codecs, and hides aborted and open transactions", async () => {
  const [codecs, transactions] = [await newTopic(), await newTopic()]
  await run('java', [...broker.java('KafkaStage.java'), client.broker, codecs.name, transactions.name])
  expect(
    (await browse(codecs)).map((message) => [
      message.native.compression,
      textOf(message) === String(message.key).repeat(50_000),
    ]),
  ).toEqual(['gzip', 'snappy', 'lz4', 'zstd'].map((codec) => [codec, true]))
  expect(await bodiesFrom(transactions)).toEqual(['committed-1', 'committed-2'])
  expect(await bodiesFrom(transactions, { kind: 'last', count: 1 })).toEqual(['committed-2'])
  expect(await bodiesFrom(await open(transactions.name, { readUncommitted: true }))).toHaveLength(6)
  expect(await findings(transactions)).toEqual(['open-transaction'])
})

test('starts by time, by count and by offset across partitions on two brokers', async () => {
  const topic = await newTopic({ partitions: 4 })
  const now = Date.now()
  const records = numbered(12).map((body, index) => placed(body, index % 4, now + index))
  expectAllOk(await topic.publish.send(records, ctx))
  expect(new Set((await topic.describe(ctx)).tables[0].rows.map(([, leader]) => leader)).size).toBe(2)
  const from = async (start) => (await bodiesFrom(topic, start)).sort()
  expect(await from({ kind: 'earliest' })).toEqual(numbered(12))
  expect(await from({ kind: 'time', at: now + 9 })).toEqual(numbered(12).slice(9))
  expect(await from({ kind: 'last', count: 5 })).toEqual(numbered(12).slice(7))
  expect(await from({ kind: 'position', position: '1', partition: '2' })).toEqual(['m007', 'm011'])
  await expect(from({ kind: 'position', position: '1', partition: '9' })).rejects.toMatchObject({
    code: 'invalid-input',
  })
})

test("a key goes to the partition that Java's partitioner gives it", async () => {
  const topic = await newTopic({ partitions: 4 })
  const keys = numbered(20)
  const input = keys.map((key) => `${key}:v\n`).join('')
  await client.kcat(['-P', '-t', topic.name, '-K:', '-X', 'partitioner=murmur2_random'], input)
  const ours = keys.map((key) => outgoing('v', { key: Buffer.from(key) }))
  expectAllOk(await topic.publish.send(ours, ctx))
  const placements = await client.lines(topic.name, '%k %p')
  expect([placements.length, new Set(placements).size]).toEqual([40, 20])
})

test('a record that the broker refuses fails alone, and append time is shown', async () => {
  const configs = { 'max.message.bytes': 2000, 'message.timestamp.type': 'LogAppendTime' }
  const topic = await newTopic({ configs })
  const records = [placed('a', 0, 5), outgoing('x'.repeat(3000)), placed('b', 0, 5)]
  expect(codesOf(await topic.publish.send(records, ctx))).toEqual(['ok', 'too-large', 'ok'])
  const seen = (await browse(topic)).map((message) => `${textOf(message)} ${message.sentAt}`)
  expect(seen).toEqual(await client.lines(topic.name, '%s %T'))
})

test('no record overtakes a refused one with its key', async () => {
  const topic = await newTopic({ configs: { 'max.message.bytes': 2000 } })
  const records = [
    ['a', 'first'],
    ['a', 'x'.repeat(3000)],
    ['b', 'other'],
    ['a', 'third'],
  ].map(([key, body]) => ({ ...outgoing(body), key: Buffer.from(key) }))
  expect(codesOf(await topic.publish.send(records, ctx))).toEqual(['ok', 'too-large', 'ok', 'broker'])
  expect((await client.lines(topic.name, '%s')).sort()).toEqual(['first', 'other'])
})

test('an expired position is named', async () => {
  const topic = await newTopic()
  await client.send(topic.name, numbered(5))
  await removeBefore(topic.name, 3)
  const after = (offset) =>
    bodiesFrom(topic, { kind: 'after', positions: { 0: offset }, otherwise: { kind: 'latest' } })
  await expect(after('1')).rejects.toMatchObject({
    code: 'position-expired',
    hint: expect.stringMatching(/earliest.*latest/),
  })
  await expect(after('90')).rejects.toMatchObject({ code: 'position-expired' })
  expect(await after('2')).toEqual(['m004', 'm005'])
})

test('a follow notices a new partition, and resuming reads it from its beginning', async () => {
  const topic = await newTopic()
  const anchored = Promise.withResolvers()
  const options = { max: Infinity, follow: true, onAnchored: anchored.resolve }
  const ended = Array.fromAsync(topic.browse.from({ kind: 'latest' }, options, ctx)).catch((error) => error)
  const positions = await anchored.promise
  await client.admin.createPartitions({ topics: [{ name: topic.name, count: 2, assignments: null }] })
  expect(await ended).toMatchObject({ code: 'unreachable' })
  await client.send(topic.name, ['new'], ['-p', '1'])
  expect(await bodiesFrom(topic, { kind: 'after', positions, otherwise: { kind: 'earliest' } })).toEqual(['new'])
})

test('shows and diagnoses a group without joining it or moving it', async () => {
  const topic = await newTopic()
  const group = uniqueName()
  const join = ['-G', group, '-X', 'auto.offset.reset=earliest', topic.name]
  await client.send(topic.name, numbered(2))
  await client.kcat(['-e', ...join])
  expect(await findings(topic)).toEqual([])
  await client.send(topic.name, numbered(3))
  const groupsBefore = [...(await client.admin.listGroups()).keys()].sort()
  await browse(topic)
  expect([...(await client.admin.listGroups()).keys()].sort()).toEqual(groupsBefore)
  const groupRows = async () => (await topic.describe(ctx)).tables[1].rows
  expect(await groupRows()).toEqual([[group, 'Empty', '', '3']])
  expect(await findings(topic)).toEqual(['lag-without-member'])
  await removeBefore(topic.name, 4)
  expect(await findings(topic)).toEqual(['lag-without-member', 'offset-expired'])

  const member = spawn('kcat', ['-b', client.broker, '-X', 'client.id=billing', ...join], { stdio: 'ignore' })
  onTestFinished(() => void member.kill('SIGKILL'))
  await eventually(groupRows).toEqual([[group, 'Stable', expect.stringContaining('billing'), expect.any(String)]])
  expect(await findings(topic)).not.toContain('lag-without-member')
})

test.each(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'])('signs in with %s', async (mechanism) => {
  const { name } = await newTopic({ partitions: 2 })
  await client.send(name, ['a'])
  const login = `${broker.username}:${encodeURIComponent(broker.password)}`
  const url = `kafka://${login}@${LOOPBACK}:${broker.saslPort}?mechanism=${mechanism}`
  expect(await bodiesFrom(await open(name, { url }))).toEqual(['a'])
  const refusal = await open(name, { url, password: 'wrong-password' }).catch((error) => error)
  expect(refusal.code).toBe('auth')
  expect(refusal.message + refusal.hint).not.toContain('wrong-password')
})

test('signs in with an Event Hubs connection string, and says when a login is missing', async () => {
  expect((await testSteps('kafka', { connectionString: broker.connectionString })).failed).toEqual([])
  const [failure] = (await testSteps('kafka', { url: `kafka://${LOOPBACK}:${broker.saslPort}` })).failed
  expect(failure.hint).toContain('SASL')
})

test('connects over TLS, and through a second bootstrap broker', async () => {
  const front = await tlsFront(broker.port)
  const url = `kafkas://localhost:${front.port}`
  await connect('kafka', { url, ...front.client })
  await expect(connect('kafka', { url })).rejects.toMatchObject({ code: 'tls' })
  const [closed] = await freePorts(1)
  await connect('kafka', { url: `kafka://${LOOPBACK}:${closed}`, moreBrokers: client.broker })
})

test('a closed connection opens no more sockets', async () => {
  const { connection, open } = await connect('kafka', { url: broker.url })
  const topic = await open((await newTopic()).name)
  await connection.close()
  expect(codesOf(await topic.publish.send([outgoing('late')], ctx))).toEqual(['unreachable'])
  expect(await client.bodies(topic.name)).toEqual([])
})

test('decodes Avro, Protobuf and JSON through a mock registry, keeping every digit and byte', async () => {
  const money = { type: 'record', name: 'Money', fields: [{ name: 'cents', type: 'long' }] }
  const order = { type: 'record', name: 'Order', fields: [{ name: 'total', type: 'Money' }] }
  const proto =
    'syntax = "proto3"; package shop; import "base.proto"; message First {} message Outer { message Inner { Id id = 1; } }'
  const base = 'syntax = "proto3"; package shop; message Id { int64 value = 1; }'
  const answers = {
    '/schemas/ids/1': { schema: JSON.stringify(order), references: [{ subject: 'money', version: 1 }] },
    '/subjects/money/versions/1': { schema: JSON.stringify(money) },
    '/schemas/ids/2': { schemaType: 'PROTOBUF', schema: proto, references: [{ subject: 'base', version: 3 }] },
    '/subjects/base/versions/3': { schema: base },
    '/schemas/ids/3': { schemaType: 'JSON', schema: '{}' },
  }
  const registry = await httpServer(({ url }, response) =>
    response.writeHead(answers[url] ? 200 : 404).end(JSON.stringify(answers[url])),
  )
  const framed = (id, ...parts) => Buffer.concat([Buffer.of(0, 0, 0, 0, id), ...parts])
  const big = '9007199254740993'
  const bodies = [
    framed(1, protobuf.Writer.create().sint64(big).finish()),
    framed(2, Buffer.of(4, 2, 0), protobuf.Writer.create().uint32(10).fork().uint32(8).int64(big).ldelim().finish()),
    framed(3, Buffer.from('{"price":19.90}')),
    framed(4, avro.Type.forSchema('string').toBuffer('unknown')),
    framed(4, avro.Type.forSchema('string').toBuffer('again')),
  ]
  const { name } = await newTopic()
  await client.send(name, bodies)
  const context = readCtx()
  const messages = await browse(await open(name, { registryUrl: registry.origin }), Infinity, undefined, context)
  expect(messages.map(({ decoded }) => decoded?.json)).toEqual([
    `{"total":{"cents":${big}}}`,
    `{"id":{"value":"${big}"}}`,
    '{"price":19.90}',
    undefined,
    undefined,
  ])
  expect(messages.map(({ body }) => body)).toEqual(bodies)
  expect(context.notes).toEqual([expect.stringContaining('schema 4')])
})

test('builds the MSK Lambda event', async () => {
  const topic = await newTopic()
  await client.send(topic.name, ['hi'], ['-k', 'k', '-H', 'h=é'])
  const [message] = await browse(topic)
  const record = { offset: 0, key: 'aw==', value: 'aGk=', timestampType: 'CREATE_TIME', headers: [{ h: [-61, -87] }] }
  expect(provider.shapes[0].build([{ message, handle: '' }], { destination: topic.name, partName: '' })).toMatchObject({
    eventSource: 'aws:kafka',
    records: { [`${topic.name}-0`]: [record] },
  })
})
