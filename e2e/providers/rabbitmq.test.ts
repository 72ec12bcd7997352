import { expect, onTestFinished, test } from 'vitest'
import { provider } from '../../electron/providers/rabbitmq/index.ts'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { connect, ctx, findings, startTap, take, testSteps } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { rewriting } from './servers.ts'

const { broker, client } = suiteBroker(() => startRabbitMq({ tls: true }), rabbitMqClient)

const open = async (name: string, settings = { url: broker.url }) => (await connect('rabbitmq', settings)).open(name)
const queue = async (args = {}) => open((await client.createQueue(uniqueName(), args)).queue)
const exchange = async (type: string, options = {}) =>
  (await client.channel.assertExchange(uniqueName(), type, options)).exchange
const failedSteps = async (settings) => (await testSteps('rabbitmq', settings)).failed.map(({ name }) => name)

test('a password with special characters works typed or percent-encoded, and is never shown', async () => {
  const password = 't3st#a@b:c/d%41?'
  await client.api('/users/tester', 'PUT', { password, tags: 'management' })
  await client.api('/permissions/%2F/tester', 'PUT', { configure: '', write: '', read: '.*' })
  const host = `127.0.0.1:${broker.port}`
  await connect('rabbitmq', { url: `amqp://other:wrong@${host}`, username: 'tester', password })
  const { name } = await queue()
  const readOnly = await open(name, {
    url: `amqp://tester:${encodeURIComponent(password)}@${host}?management=${broker.managementUrl}`,
  })
  expect(codesOf(await readOnly.publish.send([outgoing('a')], ctx))).toEqual(['forbidden'])
  const wrong = await testSteps('rabbitmq', { url: `amqp://${host}`, username: 'tester', password: `${password}x` })
  expect(wrong.failed).toMatchObject([{ name: 'Sign-in' }])
  expect(JSON.stringify(wrong)).not.toContain('t3st')
  expect(await failedSteps({ url: broker.amqpUrl, vhost: 'nope' })).toEqual(['Virtual host'])
})

test('TLS is verified, with a CA and a client certificate', async () => {
  const { url, caFile, ...identity } = broker.tlsSettings
  expect(await failedSteps(broker.tlsSettings)).toEqual([])
  expect(await failedSteps({ url, ...identity })).toEqual(['TLS'])
  expect(await failedSteps({ url, ...identity, skipTlsVerification: true })).toEqual([])
  expect(await failedSteps({ url, caFile })).toHaveLength(1)
})

test('risks come from the type, arguments and policies, and are assumed without management', async () => {
  const risks = async (endpoint) =>
    (await (await endpoint).receive.risks(ctx)).map(({ deliveryLimit }) => deliveryLimit)
  const quorum = await queue({ 'x-queue-type': 'quorum' })
  expect(await risks(queue())).toEqual([])
  expect(await risks(quorum)).toEqual([20])
  await client.api('/policies/%2F/limit', 'PUT', { pattern: quorum.name, definition: { 'delivery-limit': 3 } })
  await eventually(() => risks(quorum)).toEqual([3])
  expect(await risks(queue({ 'x-queue-type': 'quorum', 'x-delivery-limit': -1 }))).toEqual([])
  expect(await risks(queue({ 'x-max-length': 5 }))).toEqual([undefined])
  expect(await risks(open(quorum.name, { url: broker.amqpUrl }))).toEqual([undefined])
})

test.each(['.', '..'])(
  'a queue named "%s", which no URL can hold, is not taken to exist or to be safe',
  async (name) => {
    await expect(open(name)).rejects.toMatchObject({ code: 'not-found' })
    await client.createQueue(name, { 'x-queue-type': 'quorum' })
    expect(await (await open(name)).receive.risks(ctx)).toHaveLength(1)
  },
)

test('looking at an auto-delete queue does not delete it, with or without management', async () => {
  const { queue: name } = await client.channel.assertQueue(uniqueName(), { autoDelete: true })
  await client.send(name, numbered(70))
  for (const url of [broker.url, broker.amqpUrl]) {
    const endpoint = await open(name, { url })
    const held = await take(endpoint, 60)
    expect(held.map(textOf)).toEqual(numbered(60))
    expectAllOk(await endpoint.receive.settle(held, 'release', ctx))
  }
  expect(await client.ready(name)).toBe(70)
})

test('without management, a quorum queue still keeps its order and counts each delivery', async () => {
  const { name } = await queue({ 'x-queue-type': 'quorum' })
  await client.send(name, numbered(150))
  const endpoint = await open(name, { url: broker.amqpUrl })
  expectAllOk(await endpoint.receive.settle(await take(endpoint, 120), 'release', ctx))
  await eventually(() => client.ready(name)).toBe(150)
  const again = await take(endpoint, Infinity)
  expect(again.map(textOf)).toEqual(numbered(150))
  expect(again.map(({ message }) => message.deliveries)).toEqual([...Array(120).fill(2), ...Array(30).fill(1)])
})

test('an acknowledgement during a slow release removes only its own message', async () => {
  const { name } = await queue()
  await client.send(name, numbered(60))
  const endpoint = await open(name, { url: broker.amqpUrl })
  const held = await take(endpoint, 60)
  const { settle } = endpoint.receive
  const results = await Promise.all([settle(held.slice(0, 59), 'release', ctx), settle(held.slice(58), 'ack', ctx)])
  expect(codesOf(results[1])).toEqual(['lease-void', 'ok'])
  expect((await client.drain(name)).map(({ content }) => String(content))).toEqual(numbered(59))
})

test('a stream opened without management is refused, and the connection lives on', async () => {
  const { connection, open } = await connect('rabbitmq', { url: broker.amqpUrl })
  await expect(take(await open((await queue({ 'x-queue-type': 'stream' })).name), 1)).rejects.toMatchObject({
    hint: expect.stringContaining('management'),
  })
  expect(connection.isBroken()).toBe(false)
})

test("another client's header types are read exactly, and a copy drops what would misroute it", async () => {
  const [dead, cc] = [await queue(), await queue()]
  const source = await queue({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead.name })
  const headers = { weight: { '!': 'double', value: 2 }, big: { '!': 'int64', value: 9007199254740993n } }
  await client.send(source.name, ['a'], { headers, CC: cc.name, expiration: 600_000, userId: broker.username })
  const held = await take(source, 1)
  expect(held[0].message.headers).toEqual(
    expect.arrayContaining([
      { name: 'weight', type: 'double', value: '2.0' },
      { name: 'big', type: 'int64', value: '9007199254740993' },
    ]),
  )
  const adapted = dead.publish.adapt(held[0].message, 'rabbitmq')
  expect(adapted.losses).toEqual([expect.stringContaining('expiry'), expect.stringContaining('CC')])
  expectAllOk(await dead.publish.send([adapted.outgoing], ctx))
  expect(await client.ready(cc.name)).toBe(1)
  const [copy] = await client.drain(dead.name)
  expect(copy.properties).toMatchObject({ headers: { weight: 2 }, expiration: undefined, deliveryMode: 2 })

  await source.receive.settle(held, 'dead-letter', ctx)
  const [{ message }] = await take(dead, 1, { waitSeconds: 10 })
  expect(message.deadLetter).toMatchObject({ origin: source.name, reason: 'rejected', count: 1 })
  expect(source.publish.adapt(message, 'rabbitmq').note).toContain('x-death')
  expect(
    provider.shapes[0].build([{ message, handle: '' }], { destination: 'q' }).rmqMessagesByQueue['q::/'],
  ).toMatchObject([
    {
      data: 'YQ==',
      basicProperties: {
        bodySize: 1,
        headers: { weight: 2, 'x-first-death-reason': { bytes: [...Buffer.from('rejected')] } },
      },
    },
  ])
})

test('a copy names each ID and header name that is not text, and so would change', async () => {
  const endpoint = await queue()
  // amqplib writes only UTF-8, so the bytes are changed on their way.
  const port = await rewriting(broker.port, (bytes) =>
    Buffer.from(bytes.toString('latin1').replaceAll('ZZZZ', '\xff\xfe\xfd\xfc'), 'latin1'),
  )
  const sender = await rabbitMqClient({ ...broker, amqpUrl: broker.amqpUrl.replace(`:${broker.port}`, `:${port}`) })
  await sender.send(endpoint.name, ['a'], { correlationId: 'ZZZZ', messageId: 'ZZZZ', headers: { ZZZZ: 'x' } })
  await sender.close()
  const [{ message }] = await take(endpoint, 1)
  expect(endpoint.publish.adapt(message, 'rabbitmq').losses).toEqual(
    ['correlationId', 'messageId', 'name of a header'].map((part) => expect.stringContaining(part)),
  )
})

test('only the unroutable messages of a batch fail, and diagnosis names the key', async () => {
  const [name, bound] = [await exchange('direct'), await queue()]
  const endpoint = await open(`exchange:${name}`)
  expect(await findings(endpoint)).toEqual(['unroutable'])
  await client.channel.bindQueue(bound.name, name, 'a/b')
  const keyed = (value) => outgoing('same', { properties: [{ name: 'routingKey', type: 'string', value }] })
  expect(codesOf(await endpoint.publish.send(['a/b', 'typo', 'a/b'].map(keyed), ctx))).toEqual([
    'ok',
    'unroutable',
    'ok',
  ])
  expectAllOk(await (await open(`exchange:${name}/a/b`)).publish.send([outgoing('x')], ctx))
  expect(await client.ready(bound.name)).toBe(3)
  expect(await findings(endpoint, { routingKey: 'a/b' })).toEqual([])
  expect(await findings(endpoint, { routingKey: 'typo' })).toEqual(['unroutable'])
  expect(await findings(bound, { routingKey: 'typo' })).toEqual(['unroutable'])
})

test('a tap takes nothing from an alternate exchange', async () => {
  const [alternate, fallback, bound] = [await exchange('fanout'), await queue(), await queue()]
  const name = await exchange('topic', { alternateExchange: alternate })
  await client.channel.bindQueue(fallback.name, alternate, '')
  await client.channel.bindQueue(bound.name, name, 'known')
  const tap = await startTap(await open(`exchange:${name}`))
  for (const key of ['unknown', 'known']) client.channel.publish(name, key, Buffer.from(key))
  await eventually(() => tap.messages.map(textOf)).toEqual(['known'])
  expect(await client.ready(fallback.name)).toBe(1)
})

test('a dead-letter exchange that reaches no queue is refused and diagnosed', async () => {
  const endpoint = await queue({ 'x-dead-letter-exchange': await exchange('fanout') })
  await client.send(endpoint.name, ['keep-me'])
  expect(codesOf(await endpoint.receive.settle(await take(endpoint, 1), 'dead-letter', ctx))).toEqual(['unroutable'])
  expect(await findings(endpoint)).toEqual(['dead-letter-unroutable'])
})

test('diagnosis finds a poison message, old messages, and a consumer at its prefetch limit', async () => {
  const endpoint = await queue({ 'x-queue-type': 'quorum', 'x-message-ttl': 1_000_000 })
  await client.send(endpoint.name, numbered(3), { timestamp: Math.floor(Date.now() / 1000) - 900 })
  let held = []
  for (let round = 0; round < 3; round++) {
    held = await take(endpoint, 3)
    await endpoint.receive.settle(held, 'release', ctx)
  }
  expect(await findings(endpoint, { messages: [held[0].message] })).toEqual(['poison-message', 'near-retention'])
  const channel = await client.connection.createChannel()
  onTestFinished(() => channel.close())
  await channel.prefetch(2)
  await channel.consume(endpoint.name, () => undefined)
  await eventually(() => findings(endpoint)).toEqual(['prefetch-limit'])
})

test('a shovel moves the whole queue, and never creates a misspelt target', async () => {
  const [source, target] = [await queue(), await queue()]
  await client.send(source.name, numbered(20))
  await expect(source.handOver({ target: 'ordres' }, ctx)).rejects.toMatchObject({ code: 'not-found' })
  await source.handOver({ target: target.name }, ctx)
  await eventually(() => client.ready(target.name)).toBe(20)
})

test('a broker that stops while messages are held loses none', async () => {
  const endpoint = await queue()
  await client.send(endpoint.name, numbered(3))
  const held = await take(endpoint, 3)
  await broker.halt()
  expect(codesOf(await endpoint.receive.settle(held, 'ack', ctx))).not.toContain('ok')
  await broker.resume()
  Object.assign(client, await rabbitMqClient(broker))
  expect(await client.ready(endpoint.name)).toBe(3)
})
