import { once } from 'node:events'
import { json } from 'node:stream/consumers'
import rhea from 'rhea'
import { describe, expect, onTestFinished, test } from 'vitest'
import { SESSION_DELIVERIES } from '../../electron/providers/amqp10/peer.ts'
import { stringHeader } from '../../shared/model/headers.ts'
import { startActiveMq } from '../brokers/activemq.ts'
import { startArtemis } from '../brokers/artemis.ts'
import { activeMqClient } from '../brokers/clients/activemq.ts'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { LOOPBACK } from '../brokers/process.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { startServiceBusMock } from '../brokers/service-bus-mock.ts'
import { bodiesFrom, browse, connect, ctx, findings, readCtx, sendAll, startTap, take } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { amqp10Url } from '../conformance/targets/amqp10.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer, tlsFront } from './servers.ts'

const asType = (bodyType, body) => outgoing(body, { properties: [stringHeader('bodyType', bodyType)] })

describe('RabbitMQ', () => {
  const { broker, client } = suiteBroker(startRabbitMq, rabbitMqClient)
  const open = async (name, settings = {}) =>
    (await connect('amqp10', { url: amqp10Url(broker, broker.port), ...settings })).open(name)
  const newQueue = async (args = {}) => open((await client.createQueue(uniqueName(), args)).queue)

  /** With a format, `message` is its encoding. */
  async function sendWithRhea(queue, message, format?) {
    const { port, username, password } = broker
    const connection = rhea.create_container().connect({ host: LOOPBACK, port, username, password, reconnect: false })
    const sender = connection.open_sender(`/queues/${queue}`)
    await once(sender, 'sendable')
    sender.send(message, undefined, format)
    await once(sender, 'accepted')
    connection.close()
  }

  test('shows every section with its types, and copies a map body byte for byte', async () => {
    const [source, target] = [await newQueue(), await newQueue()]
    const { wrap_byte, wrap_long, wrap_symbol } = rhea.types
    await sendWithRhea(source.name, {
      message_id: 7,
      subject: 'order',
      priority: 3,
      message_annotations: { 'x-own': wrap_symbol('a'), 'x-opt-jms-msg-type': wrap_byte(2) },
      application_properties: { level: wrap_byte(5) },
      body: { big: wrap_long(Buffer.from('0020000000000001', 'hex')), name: 'n' },
    })
    const [{ message }] = await take(source, 1)
    expect(message.native).toMatchObject({
      header: { priority: { $amqp: 'ubyte', value: 3 } },
      properties: { 'message-id': { $amqp: 'ulong', value: 7 }, subject: 'order' },
      'message-annotations': { 'x-own': { $amqp: 'symbol', value: 'a' } },
      'application-properties': { level: { $amqp: 'byte', value: 5 } },
      jms: { JMSType: 'order', JMSPriority: 3, JMSDeliveryMode: 'NON_PERSISTENT' },
    })
    expect(message.decoded.json).toBe('{"big":{"$amqp":"long","value":"9007199254740993"},"name":"n"}')
    const adapted = target.publish.adapt(message, 'amqp10')
    expect(adapted.losses).toEqual(['The annotation "x-own" is dropped.', 'The message-id becomes a string.'])
    expectAllOk(await target.publish.send([adapted.outgoing], ctx))
    const [{ message: copy }] = await take(target, 1)
    expect([copy.body, copy.native['message-annotations']['x-opt-jms-msg-type'].value]).toEqual([message.body, 2])
  })

  test('a body that cannot be decoded is shown as its bytes, and costs no other message its hold', async () => {
    const queue = await newQueue()
    // A value section whose list holds a type that AMQP does not have.
    const section = '005377c00201ff'
    await client.send(queue.name, ['before'])
    await sendWithRhea(queue.name, Buffer.from(section, 'hex'), 0)
    const [before, odd] = await take(queue, 2)
    expect(odd.message.unreadable).toContain('standard message format')
    expect(Buffer.from(odd.message.body).toString('hex')).toContain(section)
    expectAllOk(await queue.receive.settle([before, odd], 'ack', ctx))
    expect(await client.ready(queue.name)).toBe(0)
  })

  test('marks text, bytes and map messages for JMS, and refuses a value that its type cannot hold', async () => {
    const queue = await newQueue()
    const sends = [asType('text', 'a'), asType('bytes', 'b'), asType('map', '{"n":{"$amqp":"byte","value":5}}')]
    const bad = [
      asType('map', '{"n":{"$amqp":"byte","value":500}}'),
      asType('map', '[]'),
      asType('encoded', 'x'),
      asType('text', Buffer.of(255)),
    ]
    expect(codesOf(await queue.publish.send([...sends, ...bad], ctx))).toEqual([
      ...sends.map(() => 'ok'),
      ...bad.map(() => 'invalid-input'),
    ])
    expect((await client.drain(queue.name)).map(({ properties }) => properties.headers['x-opt-jms-msg-type'])).toEqual([
      5, 3, 2,
    ])
  })

  test('takes both address forms, never declares a queue, and reports a key that routes nowhere', async () => {
    const { queue } = await client.createQueue(`${uniqueName()}/with space`)
    expect((await open(`/queues/${encodeURIComponent(queue)}`)).name).toBe(queue)
    await expect(open('/queue/typo')).rejects.toMatchObject({ code: 'invalid-input' })
    await expect(open('/exchanges/typo/key')).rejects.toMatchObject({ code: 'not-found' })
    await client.channel.bindQueue(queue, 'amq.direct', 'bound')
    const send = async (key) =>
      codesOf(await (await open(`/exchanges/amq.direct/${key}`)).publish.send([outgoing('a')], ctx))
    expect([await send('bound'), await send('unbound')]).toEqual([['ok'], ['unroutable']])
  })

  test('knows which queues a release can harm, and holds thousands at once', async () => {
    expect(await (await newQueue({ 'x-queue-type': 'quorum' })).receive.risks(ctx)).toHaveLength(1)
    expect(await (await newQueue({ 'x-max-length': 5 })).receive.risks(ctx)).toHaveLength(1)
    const rejecting = await newQueue({ 'x-max-length': 5, 'x-overflow': 'reject-publish' })
    expect(await rejecting.receive.risks(ctx)).toEqual([])
    const queue = await newQueue()
    expect(await queue.receive.risks(ctx)).toEqual([])
    await sendAll(queue, numbered(5000))
    const held = await take(queue, Infinity)
    expect(held.map(textOf)).toEqual(numbered(5000))
    expectAllOk(
      await queue.receive.settle(
        held.filter((_, index) => index % 3 > 0),
        'ack',
        ctx,
      ),
    )
    expectAllOk(
      await queue.receive.settle(
        held.filter((_, index) => index % 3 === 0),
        'release',
        ctx,
      ),
    )
    expect((await client.drain(queue.name)).map(({ content }) => String(content))).toEqual(
      numbered(5000).filter((_, index) => index % 3 === 0),
    )
  })

  test('a streaming take goes on past what one session can track', async () => {
    const queue = await newQueue()
    const count = SESSION_DELIVERIES + 700
    for (let sent = 0; sent < count; sent++) client.channel.sendToQueue(queue.name, Buffer.from('a'))
    await client.channel.waitForConfirms()
    let taken = 0
    for await (const batch of queue.receive.take({ max: Infinity, waitSeconds: 5, streaming: true }, ctx)) {
      expectAllOk(await queue.receive.settle(batch, 'ack', ctx))
      taken += batch.length
    }
    expect([taken, await client.ready(queue.name)]).toEqual([count, 0])
  })

  test('opens a virtual host, connects over TLS, and names a wrong password without showing it', async () => {
    const { name } = await newQueue()
    await open(name, { vhost: '/' })
    await expect(open(name, { vhost: 'missing' })).rejects.toMatchObject({
      hint: expect.stringContaining('virtual host'),
    })
    const front = await tlsFront(broker.port)
    await open(name, { url: amqp10Url(broker, front.port).replace('amqp10:', 'amqp10s:'), ...front.client })
    const refusal = await open(name, { password: 'wrong-password' }).catch((error) => error)
    expect(refusal.code).toBe('auth')
    expect(refusal.message + refusal.hint).not.toContain('wrong-password')
  })
})

describe('ActiveMQ', () => {
  const { broker, client } = suiteBroker(startActiveMq, activeMqClient)
  const connectWith = (settings = {}) => connect('amqp10', { url: amqp10Url(broker, broker.amqpPort), ...settings })
  const open = async (name, settings = {}) => (await connectWith(settings)).connection.open(name, { create: true }, ctx)

  test('asks before opening a name that it cannot look up', async () => {
    await expect((await connectWith()).open('ordres')).rejects.toMatchObject({ code: 'needs-consent' })
    expect((await client.names()).join()).not.toContain('ordres')
  })

  test('a Jolokia that refuses is named in a list, and does not stop a browse', async () => {
    const jolokia = await httpServer(async (request, response) => {
      const asked = await json(request)
      const refusal = { status: 403, error: 'Origin is not allowed' }
      response.end(JSON.stringify(Array.isArray(asked) ? asked.map(() => refusal) : refusal))
    })
    const { connection } = await connectWith({ jolokiaUrl: jolokia.origin })
    await expect(connection.list(ctx)).rejects.toThrow('Origin is not allowed')
    const name = uniqueName()
    await client.send(name, ['a'])
    await expect(connection.open(name, {}, ctx)).rejects.toMatchObject({ code: 'needs-consent' })
    expect(await bodiesFrom(await connection.open(name, { create: true }, ctx))).toEqual(['a'])
  })

  test('the broker reads text, bytes and map messages as those of JMS', async () => {
    const queue = await open(uniqueName())
    const sends = [asType('text', 'a'), asType('bytes', 'b'), asType('map', '{"n":{"$amqp":"byte","value":5}}')]
    expectAllOk(await queue.publish.send(sends, ctx))
    const mbean = `org.apache.activemq:type=Broker,brokerName=localhost,destinationType=Queue,destinationName=${queue.name}`
    const body = JSON.stringify({ type: 'exec', mbean, operation: 'browse()' })
    const { value } = await (await fetch(`${broker.jolokiaUrl}/`, { method: 'POST', body })).json()
    expect(value).toMatchObject([{ Text: 'a' }, { BodyLength: 1 }, { ContentMap: '{n=5}' }])
    expect((await browse(queue))[2].decoded.json).toBe('{"n":{"$amqp":"byte","value":5}}')
  })

  test('a browse shows all of a long queue, or says that it did not', async () => {
    const queue = await open(uniqueName(), { jolokiaUrl: broker.jolokiaUrl })
    await sendAll(queue, numbered(1200))
    const context = readCtx()
    const { length } = await browse(queue, Infinity, undefined, context)
    expect(context.cuts).toEqual(length === 1200 ? [] : [expect.stringContaining(`${length} of 1200`)])
    expect((await client.counts(queue.name)).ready).toBe(1200)
  })

  test('rejects only where a dead-letter address is set and the message would reach it', async () => {
    const name = uniqueName()
    const [unknown, queue] = [await open(name), await open(name, { deadLetterAddress: 'ActiveMQ.DLQ' })]
    expect(await unknown.receive.deadLetterRoute(ctx)).toBeUndefined()
    const fleeting = outgoing('fleeting', { properties: [stringHeader('persistent', 'false')] })
    expectAllOk(await queue.publish.send([outgoing('durable'), fleeting], ctx))
    const held = (await take(queue, 2)).sort((a, b) => textOf(a).localeCompare(textOf(b)))
    expect(codesOf(await queue.receive.settle(held, 'dead-letter', ctx))).toEqual(['ok', 'unroutable'])
    await eventually(async () => (await client.drain('ActiveMQ.DLQ')).map(({ body }) => String(body))).toEqual([
      'durable',
    ])
  })

  test('diagnoses a message whose consumers keep dropping it', async () => {
    const name = uniqueName()
    expectAllOk(await (await open(name)).publish.send([outgoing('poison')], ctx))
    for (let round = 0; round < 3; round++) {
      const { connection } = await connectWith()
      await take(await connection.open(name, { create: true }, ctx), 1, { waitSeconds: 20 })
      await connection.close()
    }
    const queue = await open(name)
    const messages = (await take(queue, 1, { waitSeconds: 20 })).map(({ message }) => message)
    expect(await findings(queue, { messages })).toEqual(['failing-deliveries'])
  })

  test('a copy that keeps its message ID is not swallowed', async () => {
    const queue = await open(uniqueName())
    await client.send(queue.name, [Buffer.from('a')])
    const { outgoing: copy } = queue.publish.adapt((await browse(queue))[0], 'amqp10')
    expectAllOk(await queue.publish.send([copy, copy], ctx))
    expect(await client.drain(queue.name)).toHaveLength(3)
  })

  test('taps a topic', async () => {
    const topic = await open(`topic://${uniqueName()}`, { credit: 5 })
    const tap = await startTap(topic)
    await client.send(
      topic.name.replace('topic://', '/topic/'),
      numbered(20).map((body) => Buffer.from(body)),
    )
    await eventually(() => tap.messages.map(textOf)).toEqual(numbered(20))
  })
})

describe('Artemis', () => {
  const { broker } = suiteBroker(startArtemis)
  async function open(name) {
    const { connection } = await connect('amqp10', { url: broker.url, deadLetterAddress: 'DLQ' })
    return connection.open(name, { create: true }, ctx)
  }

  test('browses without consuming, and accepts, releases and rejects', async () => {
    const queue = await open(uniqueName())
    await sendAll(queue, numbered(1200))
    expect((await browse(queue)).map(textOf)).toEqual(numbered(1200))
    const [rejected, released, ...accepted] = await take(queue, Infinity)
    expect(accepted).toHaveLength(1198)
    expectAllOk(await queue.receive.settle(accepted, 'ack', ctx))
    expectAllOk(await queue.receive.settle([rejected], 'dead-letter', ctx))
    expectAllOk(await queue.receive.settle([released], 'release', ctx))
    expect((await browse(queue)).map(textOf)).toEqual(['m002'])
    expect(await browse(await open('DLQ'))).toMatchObject([{ deadLetter: { origin: queue.name } }])
  })

  test("taps a multicast address, and browses a subscription's queue by its full name", async () => {
    const topic = await open('topic://events')
    const tap = await startTap(topic)
    await sendAll(topic, numbered(3))
    await eventually(() => tap.messages.map(textOf)).toEqual(numbered(3))
    const subscription = await open('events::billing')
    expect((await browse(subscription)).map(textOf)).toEqual(numbered(3))
    expect((await take(subscription, 5)).map(({ message }) => message.redelivered)).toEqual([false, false, false])
  })
})

describe('a mock of Service Bus', () => {
  async function stage(...subjects) {
    const mock = await startServiceBusMock()
    onTestFinished(mock.stop)
    for (const subject of subjects)
      mock.enqueue('orders', { subject, message_id: subject, body: rhea.message.data_section(Buffer.from(subject)) })
    return { mock, ...(await connect('amqp10', { connectionString: mock.connectionString })) }
  }

  test('peeks page by page without locking, and refuses an unknown name', async () => {
    const { open } = await stage(...numbered(5))
    const queue = await open('orders')
    expect((await browse(queue)).map(textOf)).toEqual(numbered(5))
    expect(await take(queue, 9)).toHaveLength(5)
    await expect(open('ordres')).rejects.toMatchObject({ code: 'not-found' })
  })

  test('dead-letters into the subqueue, and reports a lost lock', async () => {
    const { open, mock } = await stage('done', 'poison', 'lock-lost')
    const queue = await open('orders')
    const [done, poison, lapsed] = await take(queue, 3)
    expect(done.expiresAt).toBeGreaterThan(0)
    expectAllOk(await queue.receive.settle([poison], 'dead-letter', ctx))
    expect(codesOf(await queue.receive.settle([done, lapsed], 'ack', ctx))).toEqual(['ok', 'lease-void'])
    expect(mock.queues.orders).toMatchObject([{ subject: 'lock-lost' }])
    const deadLetters = await open('orders/$deadletterqueue')
    const [dead] = await browse(deadLetters)
    expect([textOf(dead), await deadLetters.deadLetterSources(ctx), deadLetters.publish]).toEqual([
      'poison',
      ['orders'],
      undefined,
    ])
    expect(queue.publish.adapt(dead, 'amqp10').losses).toEqual([expect.stringContaining('duplicate')])
  })
})
