import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { startProxy } from '../brokers/proxy.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { openCore, RISK, YES } from './harness.ts'
import { startTail } from './tailing.ts'

const { broker, client: rabbit } = suiteBroker(startRabbitMq, rabbitMqClient)

async function newQueue(args = {}) {
  return (await rabbit.createQueue(uniqueName('q'), args)).queue
}
async function setUp({ bodies = [], args = {}, settings = broker.settings } = {}) {
  const app = openCore()
  const connection = await app.save('rabbitmq', settings)
  const [queue, other] = [await newQueue(args), await newQueue()]
  await rabbit.send(queue, bodies)
  return {
    ...app,
    connection,
    queue,
    other,
    place: { connection, destination: queue },
    target: { connection, destination: other },
  }
}
async function throughProxy(options) {
  const proxy = await startProxy(broker.port, options)
  onTestFinished(proxy.stop)
  return { proxy, settings: { ...broker.settings, url: proxy.reroute(broker.amqpUrl) } }
}
const drained = async (queue) => (await rabbit.drain(queue)).map(({ content }) => content.toString())
const BINARY = Buffer.from('CJYBAP/+gMMoDQo=', 'base64')
const GZIPPED = 'H4sIAAAAAAACA6tWyi9KSS1SsjIxrAUAOiOdKgwAAAA='

describe('looking and holding', () => {
  test('a quorum queue is not peeked unasked, and is asked about again before a peek can drop anything', async () => {
    const { client, place, queue } = await setUp({ bodies: ['precious'], args: { 'x-queue-type': 'quorum' } })
    const peek = (options) => client.run('messages.peek', place, { write: async () => undefined, ...options })
    expect((await peek()).error.question).toMatchObject({ kind: 'risk', deliveryLimit: 20 })
    let peeks = 0
    while (peeks < 30 && (await peek(peeks === 0 ? RISK : {})).ok) peeks++
    expect(peeks).toBe(19)
    expect(await drained(queue)).toEqual(['precious'])
  })

  test('a long filtered scan keeps the order of the queue', async () => {
    const { capture, place, queue } = await setUp({ bodies: numbered(900) })
    expect((await capture('messages.peek', place, { where: 'm900' })).result).toMatchObject({
      delivered: 1,
      examined: 900,
    })
    expect(await drained(queue)).toEqual(numbered(900))
  })

  test('our own hold timer releases, and the lease is then refused', async () => {
    const { run, capture, place, queue } = await setUp({ bodies: ['x'] })
    const { leases, rows } = await capture('messages.receive', place, { max: 1, visibilitySeconds: 1 })
    await expect
      .poll(async () => (await rows())[0].lease, { timeout: 5_000 })
      .toMatchObject({ state: 'expired', timer: 'ours' })
    expect((await run('leases.settle', { leases, outcome: 'ack' }))[0].error.message).toContain('Our hold timer')
    expect(await drained(queue)).toEqual(['x'])
  })

  test('a cut link shows its leases as lost, loses nothing, and the next command reconnects', async () => {
    const { proxy, settings } = await throughProxy()
    const { run, capture, place } = await setUp({ bodies: ['x'], settings })
    const { leases, rows } = await capture('messages.receive', place, { max: 1 })
    proxy.cut()
    await expect.poll(async () => (await rows())[0].lease.state, { timeout: 5_000 }).toBe('lost')
    proxy.restore()
    expect((await run('leases.settle', { leases, outcome: 'ack' }))[0].error.code).toBe('lease-void')
    expect((await capture('messages.receive', place, { max: 1, waitSeconds: 5 })).result.delivered).toBe(1)
  })

  test('deleting one of several identical rows deletes one, and says so', async () => {
    const { run, capture, place, queue } = await setUp({ bodies: ['same', 'same', 'same', 'other'] })
    const selection = { capture: (await capture('messages.peek', place)).capture, rows: [1] }
    expect(await run('messages.delete', { ...place, selection })).toMatchObject({
      deleted: 1,
      notes: [expect.stringContaining('Several identical')],
    })
    expect((await run('messages.delete', { ...place, selection })).deleted).toBe(0)
    expect(await drained(queue)).toEqual(['same', 'same', 'other'])
  })
})

describe('bytes', () => {
  const typed = {
    weight: { '!': 'double', value: 2 },
    big: { '!': 'int64', value: 9007199254740993n },
    urgent: true,
    zip: '00420',
  }
  const bodies = [
    BINARY,
    Buffer.from(GZIPPED, 'base64'),
    GZIPPED,
    '{"orderId":9007199254740993}',
    '{"a":1,"a":2}',
    '{ "a" : 1 }\r\n',
    '',
    '"{\\"kind\\":\\"ping\\"}"',
  ].map((body) => Buffer.from(body))

  test.each(['move', 'copy', 'replay', 'export and import', 'journal'])(
    '%s keeps bytes, header types and order',
    async (way) => {
      const { run, capture, place, target, queue, other, home } = await setUp()
      await rabbit.send(queue, bodies, { headers: typed, contentEncoding: 'gzip', correlationId: 'c-1' })
      const file = join(home, 'out.ndjson')
      if (way === 'move' || way === 'copy') await run(`transfer.${way}`, { ...place, target })
      if (way === 'replay')
        await run('transfer.replay', {
          ...target,
          selection: { capture: (await capture('messages.peek', place)).capture },
        })
      if (way === 'export and import') {
        await run('transfer.export', { ...place, file, format: 'ndjson' })
        await run('transfer.replay', { ...target, file })
      }
      if (way === 'journal') {
        await run('messages.receive', { ...place, afterwards: 'ack' }, { write: async () => undefined })
        await run('journal.restore', { entry: (await run('journal.list'))[0].id })
        await run('transfer.move', { ...place, target })
      }

      const { headers } = await run('captures.message', {
        capture: (await capture('messages.peek', target)).capture,
        row: 0,
      })
      expect(headers.map(({ type, value }) => `${type} ${value}`).sort()).toEqual([
        'boolean true',
        'double 2.0',
        'int64 9007199254740993',
        'string 00420',
      ])
      const arrived = await rabbit.drain(other)
      expect(arrived.map(({ content }) => content)).toEqual(bodies)
      expect(arrived[0].properties).toMatchObject({
        contentEncoding: 'gzip',
        correlationId: 'c-1',
        deliveryMode: 2,
        headers: { zip: '00420' },
      })
      expect(await rabbit.ready(queue)).toBe(way === 'move' || way === 'journal' ? 0 : bodies.length)
    },
  )

  test('an import with a bad line sends nothing', async () => {
    const { fails, place, queue, home } = await setUp()
    const file = join(home, 'bad.ndjson')
    writeFileSync(file, `${'{"ok":true}\n'.repeat(1_200)}{"ok":\n`)
    expect((await fails('transfer.replay', { ...place, file })).message).toContain('Line 1201')
    expect(await rabbit.ready(queue)).toBe(0)
  })
})

describe('moving', () => {
  test('a move to nowhere fails, and the message stays', async () => {
    const { client, connection, place, queue } = await setUp({ bodies: ['keep-me'] })
    const { exchange } = await rabbit.channel.assertExchange(uniqueName('unbound'), 'fanout')
    const outcomes = []
    for (const destination of ['', ' ', 'ordres', `exchange:${exchange}`]) {
      const { error, value } = await client.run('transfer.move', { ...place, target: { connection, destination } }, YES)
      outcomes.push(error?.code ?? `${value.removed} ${value.failures[0].code}`)
    }
    expect(outcomes).toEqual(['invalid-input', 'invalid-input', 'not-found', '0 unroutable'])
    expect(await drained(queue)).toEqual(['keep-me'])
  })

  test('what the target cannot carry is named before anything moves, and an empty body is refused', async () => {
    const { run, fails, place, queue } = await setUp()
    await rabbit.send(queue, ['typed', ''], { headers: { urgent: true } })
    const input = { ...place, target: { connection: 'sandbox', destination: 'hack-it-up-registrations' } }
    expect((await fails('transfer.move', input)).question.points.join()).toContain('urgent')
    expect(await rabbit.ready(queue)).toBe(2)
    expect(await run('transfer.move', input, YES)).toMatchObject({
      removed: 1,
      failed: 1,
      failures: [{ message: expect.stringContaining('empty') }],
    })
    expect(await drained(queue)).toEqual([''])
  })

  test('a move that fails again and again stops before the delivery limit drops the message', async () => {
    const { client, connection, place, queue } = await setUp({
      bodies: ['keep-me'],
      args: { 'x-queue-type': 'quorum', 'x-delivery-limit': 4 },
    })
    const { exchange } = await rabbit.channel.assertExchange(uniqueName('unbound'), 'fanout')
    const outcomes = []
    for (let round = 0; round < 8; round++) {
      const { error } = await client.run('transfer.move', {
        ...place,
        target: { connection, destination: `exchange:${exchange}` },
      })
      outcomes.push(error?.question.kind)
    }
    expect([outcomes[0], outcomes.at(-1)]).toEqual([undefined, 'risk'])
    expect(await drained(queue)).toEqual(['keep-me'])
  })

  test('a yes covers only the losses that were named with it', async () => {
    const { run, fails, place, target, queue, other } = await setUp()
    await rabbit.send(queue, numbered(60), { CC: 'nowhere' })
    await rabbit.send(queue, ['expiring'], { expiration: 600_000 })
    const { points } = (await fails('transfer.move', { ...place, target })).question
    expect(await run('transfer.move', { ...place, target }, { consent: { agreed: points } })).toMatchObject({
      removed: 60,
      failed: 1,
    })
    expect([await drained(queue), await rabbit.ready(other)]).toEqual([['expiring'], 60])
  })

  test('a redrive returns each dead letter to its own queue, straight, and one with no origin stays', async () => {
    const { run, connection, other: dead } = await setUp()
    const origins = []
    for (const body of ['from-a', 'from-b']) {
      const queue = await newQueue({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': dead })
      await rabbit.send(queue, [body])
      rabbit.channel.reject(await rabbit.channel.get(queue), false)
      origins.push(queue)
    }
    await rabbit.send(dead, ['stray'])
    await expect.poll(() => rabbit.ready(dead)).toBe(3)
    const place = { connection, destination: dead }
    const { deadLetterGroups } = await run('diagnose.run', { ...place, peek: 10 })
    const { where } = deadLetterGroups.find(({ origin }) => origin === origins[0])
    expect(await run('transfer.redrive', { ...place, where })).toMatchObject({ removed: 1, failed: 0 })
    expect(await run('transfer.redrive', place, YES)).toMatchObject({ removed: 1, failed: 1 })
    expect(await Promise.all([...origins, dead].map(drained))).toEqual([['from-a'], ['from-b'], ['stray']])
  })

  test('a redrive ends although every message dies again at once', async () => {
    const { run, connection, other: dead } = await setUp()
    const doomed = await newQueue({
      'x-message-ttl': 0,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': dead,
    })
    await rabbit.send(doomed, numbered(300))
    await expect.poll(() => rabbit.ready(dead)).toBe(300)
    expect(await run('transfer.redrive', { connection, destination: dead }, YES)).toMatchObject({ sent: 300 })
    await expect.poll(() => rabbit.ready(dead)).toBe(300)
  })

  test.each(['cancel', 'close', 'cut the target'])('%s midway loses nothing, and the counts are true', async (how) => {
    const { proxy, settings } = await throughProxy({ latencyMs: 20 })
    const { client, save, place, queue, other } = await setUp({ bodies: numbered(200) })
    const cancel = new AbortController()
    const interrupt = { cancel: () => cancel.abort(), close: () => client.close(), 'cut the target': proxy.cut }[how]
    const input = {
      ...place,
      target: { connection: await save('rabbitmq', settings), destination: other },
      perSecond: 200,
    }
    const { value: report } = await client.run('transfer.move', input, {
      signal: cancel.signal,
      onProgress: ({ matched }) => matched > 30 && interrupt(),
    })

    const [left, moved] = [await drained(queue), await drained(other)]
    expect(new Set([...left, ...moved])).toEqual(new Set(numbered(200)))
    expect(report.removed).toBe(200 - left.length)
    expect(left.length).toBeGreaterThan(0)
    expect(left.length + moved.length - 200).toBeLessThanOrEqual(report.possibleDuplicates)
    if (how !== 'cut the target') expect(report).toMatchObject({ cancelled: true, possibleDuplicates: 0 })
  })

  test('held rows move through their leases', async () => {
    const { run, capture, place, target, other } = await setUp({ bodies: ['a', 'b'] })
    const held = await capture('messages.receive', place, { max: 2 })
    await run('transfer.move', { ...place, target, selection: { capture: held.capture, rows: [1] } })
    expect([(await held.rows()).map(({ lease }) => lease.state), await drained(other)]).toEqual([
      ['held', 'acked'],
      ['b'],
    ])
  })

  test('a move handed to the broker finishes after we have quit', async () => {
    const { core, run, place, target, other } = await setUp({ bodies: numbered(50) })
    await run('transfer.move', { ...place, target, handOver: true })
    await core.close()
    await expect.poll(() => rabbit.ready(other), { timeout: 20_000 }).toBe(50)
  })
})

describe('tailing', () => {
  test('a log resumes after a dropped link and after a restart, and repeats no position', async () => {
    const { proxy, settings } = await throughProxy()
    const { run, core, home, keychain, place, queue } = await setUp({
      bodies: ['old'],
      args: { 'x-queue-type': 'stream' },
      settings,
    })
    const first = startTail(run, place)
    await first.listening(1)
    proxy.cut()
    await rabbit.send(queue, ['while cut'])
    proxy.restore()
    await expect.poll(() => first.bodies, { timeout: 20_000 }).toEqual(['while cut'])
    await first.stop()
    await core.close()

    await rabbit.send(queue, ['while closed', 'next time'])
    const restarted = openCore({ home, keychain })
    for (const expected of ['while closed', 'next time']) {
      const tail = startTail(restarted.run, { ...place, max: 1 })
      await tail.done
      expect(tail.bodies).toEqual([expected])
    }
  })

  test('a live feed shows the gap with its times', async () => {
    const { proxy, settings } = await throughProxy()
    const { run, connection } = await setUp({ settings })
    const { exchange } = await rabbit.channel.assertExchange(uniqueName('events'), 'fanout')
    const tail = startTail(run, { connection, destination: `exchange:${exchange}` })
    await tail.listening(1)
    const cutAt = Date.now()
    proxy.cut()
    proxy.restore()
    await tail.listening(2)
    rabbit.channel.publish(exchange, '', Buffer.from('after'))
    await expect.poll(() => tail.bodies).toEqual(['after'])
    await tail.stop()
    const { gap } = tail.progress.find(({ type }) => type === 'gap')
    expect(gap.from).toBeGreaterThanOrEqual(cutAt)
    expect(gap.to).toBeGreaterThan(gap.from)
  })
})

describe('diagnosis', () => {
  const checks = async (run, input) => (await run('diagnose.run', input)).findings.map(({ check }) => check)

  test('no consumer is found, and our own peeks are no redelivery', async () => {
    const { run, capture, place } = await setUp({ bodies: ['a', 'a'] })
    await capture('messages.peek', place)
    expect(await checks(run, { ...place, peek: 10 })).toEqual(['no-consumer'])
  })

  test('a consumer that returned a message is found', async () => {
    const { run, place, queue } = await setUp({ bodies: ['a'] })
    rabbit.channel.nack(await rabbit.channel.get(queue))
    await expect.poll(() => rabbit.ready(queue)).toBe(1)
    expect(await checks(run, { ...place, peek: 10 })).toContain('redelivery')
  })

  test('identical messages with one business key are duplicates, and numbers out of order are flagged', async () => {
    const { run, place } = await setUp({
      bodies: ['{"id":1,"n":1}', '{"id":1,"n":1}', '{"id":2,"n":3}', '{"id":3,"n":2}'],
    })
    expect(await checks(run, { ...place, peek: 10, businessKey: 'json.id', sequencePath: 'json.n' })).toEqual([
      'no-consumer',
      'producer-duplicate',
      'out-of-order',
    ])
  })

  test('a queue whose consumer keeps up yields nothing', async () => {
    const { run, place, queue } = await setUp()
    await rabbit.channel.consume(queue, (message) => rabbit.channel.ack(message))
    expect(await checks(run, place)).toEqual([])
  })
})
