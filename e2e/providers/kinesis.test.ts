import { hash } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { provider } from '../../electron/providers/kinesis/index.ts'
import { kinesisClient } from '../brokers/clients/kinesis.ts'
import { startKinesalite } from '../brokers/kinesalite.ts'
import { startMoto } from '../brokers/moto.ts'
import { bodiesFrom, browse, connect, ctx, findings, readCtx } from '../conformance/harness.ts'
import { codesOf, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer } from './servers.ts'

const { broker: emulator, client } = suiteBroker(startKinesalite, kinesisClient)

const open = async (name, settings = {}) => (await connect('kinesis', { ...emulator.settings, ...settings })).open(name)
const isActive = (StreamName) =>
  eventually(() => client.sdk.describeStreamSummary({ StreamName })).toMatchObject({
    StreamDescriptionSummary: { StreamStatus: 'ACTIVE' },
  })

async function newStream(shards = 1) {
  const name = await client.create(uniqueName(), shards)
  await isActive(name)
  return open(name)
}

async function split(StreamName) {
  await client.sdk.splitShard({
    StreamName,
    ShardToSplit: 'shardId-000000000000',
    NewStartingHashKey: String(2n ** 127n),
  })
  await isActive(StreamName)
}

test('reads every shard, and the last records across them', async () => {
  // kinesalite never answers for a time after a shard's last record.
  const moto = await startMoto()
  onTestFinished(moto.stop)
  const client = kinesisClient(moto)
  const stream = await open(await client.create(uniqueName(), 3), moto.settings)
  await client.send(stream.name, numbered(40), String)
  const all = await browse(stream)
  expect(all.map(textOf).sort()).toEqual(numbered(40))
  expect(new Set(all.map(({ partition }) => partition)).size).toBe(3)
  await client.send(stream.name, ['a', 'b', 'c', 'd'], String)
  expect((await bodiesFrom(stream, { kind: 'last', count: 4 })).sort()).toEqual(['a', 'b', 'c', 'd'])
  const { sentAt } = (await browse(stream)).find((message) => textOf(message) === 'a')
  expect((await bodiesFrom(stream, { kind: 'time', at: sentAt })).sort()).toEqual(['a', 'b', 'c', 'd'])
})

test('follows a split, reads the parent before its children, and resumes past it', async () => {
  const stream = await newStream()
  const context = readCtx()
  onTestFinished(context.abort)
  const seen = []
  const following = (async () => {
    for await (const batch of stream.browse.from({ kind: 'earliest' }, { max: Infinity, follow: true }, context))
      seen.push(...batch)
  })()
  await client.send(stream.name, numbered(30), String)
  await eventually(() => seen.length).toBe(30)
  await split(stream.name)
  await client.send(stream.name, numbered(50).slice(30), String)
  await eventually(() => seen.map(textOf).sort()).toEqual(numbered(50))
  context.abort()
  await following
  const all = await bodiesFrom(stream)
  expect([all.slice(0, 30), all.slice(30).sort()]).toEqual([numbered(30), numbered(50).slice(30)])
  await client.send(stream.name, ['later'])
  const positions = Object.fromEntries(seen.map(({ partition, position }) => [partition, position]))
  expect(await bodiesFrom(stream, { kind: 'after', positions, otherwise: { kind: 'earliest' } })).toEqual(['later'])
})

test('a position that the shard no longer has is named', async () => {
  const stream = await newStream()
  await client.send(stream.name, ['a'])
  const [{ ShardId, SequenceNumberRange }] = (await client.sdk.listShards({ StreamName: stream.name })).Shards
  // The start of the shard's range is valid and lies before every record, as a trimmed record's number does.
  for (const position of [SequenceNumberRange.StartingSequenceNumber, '@1000']) {
    const start = { kind: 'after', positions: { [ShardId]: position }, otherwise: { kind: 'latest' } }
    await expect(bodiesFrom(stream, start)).rejects.toMatchObject({ code: 'position-expired' })
  }
})

test('shows the records within a KPL aggregate, and leaves its bytes and a damaged one as they are', async () => {
  const field = (number, bytes) => Buffer.concat([Buffer.of(number * 8 + 2, bytes.length), Buffer.from(bytes)])
  const part = (indexes, data) => field(3, Buffer.concat([Buffer.from(indexes, 'hex'), field(3, data)]))
  const packed = Buffer.concat([
    field(1, 'north'),
    field(1, 'south'),
    field(2, '42'),
    part('0801', '{"total":1.50}'),
    part('08001000', 'plain'),
    part('0800', [0xff]),
  ])
  const bodies = [hash('md5', packed, 'buffer'), Buffer.alloc(16)].map((digest) =>
    Buffer.concat([Buffer.from('f3899ac2', 'hex'), packed, digest]),
  )
  const stream = await newStream()
  for (const Data of bodies) await client.sdk.putRecord({ StreamName: stream.name, PartitionKey: 'a', Data })
  const [whole, damaged] = await browse(stream)
  expect([whole, damaged].map(({ body }) => Buffer.from(body))).toEqual(bodies)
  expect(JSON.parse(whole.decoded.json).records).toEqual([
    { subSequenceNumber: 0, partitionKey: 'south', json: { total: 1.5 } },
    { subSequenceNumber: 1, partitionKey: 'north', explicitHashKey: '42', body: 'plain', bodyEncoding: 'utf8' },
    { subSequenceNumber: 2, partitionKey: 'north', body: '/w==', bodyEncoding: 'base64' },
  ])
  expect(whole.decoded.json).toContain('1.50')
  expect(damaged.decoded).toBeUndefined()
})

test('a throttled record fails, and holds back only those with its key', async () => {
  const requests = []
  const mock = await httpServer(async (request, response) => {
    const { Records } = JSON.parse(Buffer.concat(await Array.fromAsync(request)))
    if (Records) requests.push(Records.map(({ PartitionKey }) => PartitionKey))
    const outcome = ({ PartitionKey }) =>
      PartitionKey === 'hot'
        ? { ErrorCode: 'ProvisionedThroughputExceededException' }
        : { ShardId: 's', SequenceNumber: '1' }
    response.end(JSON.stringify({ Records: Records?.map(outcome) }))
  })
  const stream = await open('any', { endpoint: mock.origin })
  const records = ['hot', 'cold', 'hot', 'cold'].map((key) => outgoing('x', { key: Buffer.from(key) }))
  expect(codesOf(await stream.publish.send(records, ctx))).toEqual(['throttled', 'ok', 'broker', 'ok'])
  expect(requests).toEqual([['hot', 'cold'], ['cold']])
})

test('diagnoses a hot key, names lost headers, and builds the Lambda event', async () => {
  const stream = await newStream(2)
  await client.send(stream.name, numbered(60))
  const messages = await browse(stream)
  expect(await findings(stream, { messages })).toEqual(['hot-partition-key'])
  const [message] = messages
  const headers = [{ name: 'a', type: 'string', value: 'b' }]
  expect(stream.publish.adapt({ ...message, headers }, 'kafka').losses).toEqual([expect.stringContaining('headers')])
  expect(
    provider.shapes[0].build([{ message, handle: '' }], { destination: stream.name, partName: '' }).Records,
  ).toMatchObject([
    {
      kinesis: { partitionKey: 'key', data: btoa('m001'), sequenceNumber: message.position },
      eventID: `${message.partition}:${message.position}`,
      eventSource: 'aws:kinesis',
      awsRegion: 'us-east-1',
    },
  ])
})
