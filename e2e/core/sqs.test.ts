import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { awsClient } from '../brokers/clients/aws.ts'
import { startFauxqs } from '../brokers/fauxqs.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { memoryKeychain, openCore, RISK, YES } from './harness.ts'

let server: Awaited<ReturnType<typeof startFauxqs>>
let aws: ReturnType<typeof awsClient>

beforeAll(async () => {
  server = await startFauxqs()
  aws = awsClient(server)
})
afterAll(async () => {
  aws.close()
  await server.stop()
})

async function setUp({ bodies = [], maxReceives = 0, fifo = false, connection: extra = {}, ...options } = {}) {
  const app = openCore(options)
  const connection = await app.save('sqs', server.settings, extra)
  const queue = uniqueName('q') + (fifo ? '.fifo' : '')
  const deadLetters = `dead-${queue}`
  await (maxReceives ? aws.createQueueWithDeadLetters(queue, deadLetters, maxReceives) : aws.createQueue(queue))
  await aws.send(queue, bodies)
  return { ...app, connection, queue, deadLetters, place: { connection, destination: queue } }
}
const drained = async (queue) => (await aws.drain(queue)).map(({ Body }) => Body)
const sendToGroups = async (queue, pairs) => {
  for (const [body, group] of pairs)
    await aws.send(queue, [body], { MessageGroupId: group, MessageDeduplicationId: body })
}
/** A consumer that fails, played by the independent client. */
const failOnce = async (queue) => {
  const QueueUrl = await aws.urlOf(queue)
  const { Messages = [] } = await aws.sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 30 })
  for (const { ReceiptHandle } of Messages)
    await aws.sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 })
}

describe('looking', () => {
  test('opening receives nothing, a risky peek waits for a yes, and it asks again near the limit', async () => {
    const { run, fails, capture, place, queue, deadLetters } = await setUp({ bodies: ['look-only'], maxReceives: 3 })
    await run('destinations.open', place)
    await run('destinations.describe', place)
    const write = async () => undefined
    expect((await fails('messages.peek', place, { write, ...YES })).question).toEqual({
      kind: 'risk',
      deliveryLimit: 3,
    })

    expect((await (await capture('messages.peek', place, {}, RISK)).rows())[0]).toMatchObject({
      preview: 'look-only',
      receiveCount: 1,
    })
    expect(await aws.counts(queue)).toEqual({ ready: 1, inFlight: 0 })
    await capture('messages.peek', place)
    expect((await fails('messages.peek', place, { write })).question).toEqual({
      kind: 'risk',
      deliveryLimit: 3,
      highestSeen: 2,
    })
    expect((await aws.counts(deadLetters)).ready).toBe(0)
  })

  test('a filtered peek receives each message once, and says how far it got', async () => {
    const { capture, place, queue } = await setUp({ bodies: numbered(250) })
    const { result } = await capture('messages.peek', place, { where: 'm25' })
    expect(result).toMatchObject({ delivered: 1, examined: 250, about: 250, stopped: 'end' })
    expect(new Set((await aws.drain(queue)).map(({ Attributes }) => Attributes.ApproximateReceiveCount))).toEqual(
      new Set(['2']),
    )
  })

  test('a capture is filtered, sorted and validated without another receive', async () => {
    const bodies = [10, 9, 100, 'x'].map((n) => JSON.stringify({ n }))
    const { run, capture, place } = await setUp({ bodies })
    const { capture: id } = await capture('messages.peek', place)
    const cells = async () =>
      (await run('captures.rows', { capture: id, offset: 0, count: 10, columns: ['json.n'] })).rows.map(
        ({ cells }) => cells[0],
      )
    await run('captures.view', { capture: id, where: 'json.n > 0', sort: { path: 'json.n', descending: true } })
    expect(await cells()).toEqual(['100', '10', '9'])
    await run('destinations.configure', { ...place, schema: '{"properties":{"n":{"type":"number"}}}' })
    await run('captures.view', { capture: id, onlyInvalid: true })
    expect(await cells()).toEqual(['x'])
    expect(
      (await run('captures.histogram', { capture: id, buckets: 5 })).counts.reduce((sum, count) => sum + count),
    ).toBe(4)
  })

  test('a peeked row is deleted, and one that has gone is reported', async () => {
    const { run, capture, place, queue } = await setUp({ bodies: ['a', 'b', 'c'] })
    const { capture: id, rows } = await capture('messages.peek', place)
    const selection = async (body) => ({
      capture: id,
      rows: [(await rows()).find(({ preview }) => preview === body).row],
    })
    expect(await run('messages.delete', { ...place, selection: await selection('b') })).toMatchObject({
      deleted: 1,
      failed: 0,
    })
    expect((await drained(queue)).sort()).toEqual(['a', 'c'])
    expect(await run('messages.delete', { ...place, selection: await selection('a') })).toMatchObject({
      deleted: 0,
      notes: [expect.stringContaining('no longer there')],
    })
  })
})

describe('leases', () => {
  test('an expired lease, a message id, a handle and another caller’s lease are all refused', async () => {
    const { core, run, capture, place, queue } = await setUp({ bodies: ['once'] })
    const first = await capture('messages.receive', place, { max: 1, visibilitySeconds: 1 })
    await expect.poll(async () => (await first.rows())[0].lease.state, { timeout: 5_000 }).toBe('expired')
    const second = await capture('messages.receive', place, { max: 1, waitSeconds: 5 })
    const { value: handle } = await run('leases.reveal', { lease: second.leases[0] })
    const refusals = await run('leases.settle', {
      leases: [first.leases[0], (await second.rows())[0].id, handle],
      outcome: 'ack',
    })
    expect(refusals.map(({ error }) => error.message)).toEqual([
      expect.stringContaining('visibility timeout has passed'),
      expect.stringContaining('a message id'),
      expect.stringContaining('the broker’s handle'),
    ])
    const stranger = await core
      .client({ surface: 'cli' })
      .run('leases.settle', { leases: second.leases, outcome: 'ack' })
    expect(stranger.value[0].error.code).toBe('lease-void')
    expect((await run('captures.message', { capture: second.capture, row: 0 })).input).not.toContain(handle)
    expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 1 })

    const [settled, again] = await Promise.all(
      [1, 2].map(() => run('leases.settle', { leases: second.leases, outcome: 'ack' })),
    )
    expect([settled[0], again[0]].filter(({ error }) => !error)).toEqual([{ lease: second.leases[0], state: 'acked' }])
    expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 0 })
  })

  test('automatic extension outlasts the timeout, and closing releases', async () => {
    const { client, run, capture, place, queue } = await setUp({ bodies: ['kept'] })
    const { result } = await capture('messages.receive', place, { max: 1, visibilitySeconds: 2, autoExtend: true })
    await expect
      .poll(async () => (await run('leases.list'))[0].expiresAt, { timeout: 10_000 })
      .toBeGreaterThan(result.leases[0].expiresAt + 2_000)
    expect(await aws.counts(queue)).toEqual({ ready: 0, inFlight: 1 })
    await client.close()
    expect(await aws.counts(queue)).toEqual({ ready: 1, inFlight: 0 })
  })

  test('2,000 can be held, and no more', async () => {
    const { run, fails, capture, place, queue } = await setUp({ bodies: numbered(2_005) })
    const { capture: id, leases } = await capture('messages.receive', place, { max: 2_000, visibilitySeconds: 300 })
    expect((await fails('messages.receive', { ...place, capture: id, max: 1 })).code).toBe('too-large')
    await run('leases.settle', { leases, outcome: 'ack' })
    expect(await aws.counts(queue)).toEqual({ ready: 5, inFlight: 0 })
  })

  test('"leave" lets the timeout run on what it has written out', async () => {
    const { run, place, queue } = await setUp({ bodies: numbered(3) })
    const lines = []
    const write = async (written) => void lines.push(...written)
    await run(
      'messages.receive',
      { ...place, afterwards: 'leave', visibilitySeconds: 60, template: '{{input.body}}' },
      { write },
    )
    expect([lines.sort(), await aws.counts(queue)]).toEqual([numbered(3), { ready: 0, inFlight: 3 }])
  })

  test('dead-lettering needs a route', async () => {
    const { fails, capture, place } = await setUp({ bodies: ['x'] })
    const { leases } = await capture('messages.receive', place, { max: 1 })
    expect((await fails('leases.settle', { leases, outcome: 'dead-letter' })).message).toContain('no dead-letter route')
  })
})

describe('policy', () => {
  test('production starts read-only, for every way of changing it, and can be lifted', async () => {
    const { run, fails, save, capture, place, connection, queue } = await setUp({
      bodies: ['live'],
      connection: { environment: 'production' },
    })
    const { capture: id } = await capture('messages.peek', place)
    const elsewhere = { connection: await save('sqs', server.settings), destination: queue }
    const attempts = {
      'messages.receive': { ...place, capture: id },
      'messages.send': { ...place, body: 'x' },
      'messages.delete': { ...place, selection: { capture: id } },
      'destinations.purge': place,
      'transfer.move': { ...place, target: elsewhere },
      'transfer.copy': { ...elsewhere, target: place },
      'transfer.redrive': place,
      'transfer.replay': { ...place, selection: { capture: id } },
      'watches.run': place,
      'connections.roundTrip': place,
    }
    for (const [name, input] of Object.entries(attempts)) {
      expect([
        name,
        (await fails(name, input, { consent: { confirmed: true, risk: true, typedName: queue } })).code,
      ]).toEqual([name, 'read-only'])
    }
    expect((await fails('transfer.copy', attempts['transfer.copy'])).connection).toBe(connection)
    await run('connections.lift', { connection, lifted: true })
    expect((await fails('messages.send', { ...place, body: 'x' })).question.points).toEqual([
      expect.stringContaining('is production.'),
    ])
    const { leases } = await capture('messages.receive', place, { max: 1 })
    await run('connections.lift', { connection, lifted: false })
    expect((await fails('leases.settle', { leases, outcome: 'ack' }, YES)).code).toBe('read-only')
    await run('leases.settle', { leases, outcome: 'release' })
    expect(await drained(queue)).toEqual(['live'])
  })

  test('a purge takes the destination’s name, and no other yes', async () => {
    const { run, fails, place, queue } = await setUp({ bodies: ['x'] })
    expect(
      (await fails('destinations.purge', place, { consent: { confirmed: true, typedName: 'other' } })).question.points,
    ).toContain('A purge cannot be undone.')
    expect((await aws.counts(queue)).ready).toBe(1)
    await run('destinations.purge', place, { consent: { typedName: queue } })
    expect((await aws.counts(queue)).ready).toBe(0)
  })
})

describe('undo', () => {
  test('an acknowledged message is journalled encrypted, audited without its body, and restored', async () => {
    const { run, fails, capture, place, queue, home } = await setUp({ bodies: ['{"card":"very-private"}'] })
    const { leases } = await capture('messages.receive', place, { max: 1 })
    const { value: handle } = await run('leases.reveal', { lease: leases[0] })
    await run('leases.settle', { leases, outcome: 'ack' })
    const onDisk = readdirSync(home)
      .map((name) => readFileSync(join(home, name), 'latin1'))
      .join()
    for (const secret of ['very-private', handle, server.settings.secretAccessKey]) expect(onDisk).not.toContain(secret)
    expect((await run('audit.list'))[0]).toMatchObject({
      surface: 'window',
      command: 'leases.settle',
      destination: queue,
      detail: 'ack, 1 of 1 done',
    })

    const [{ id: entry }] = await run('journal.list')
    await run('journal.restore', { entry })
    expect(await drained(queue)).toEqual(['{"card":"very-private"}'])
    expect((await fails('journal.restore', { entry })).question.kind).toBe('confirm')
    await run('journal.clear', {}, YES)
    await run('audit.clear', {}, YES)
    expect([await run('journal.list'), (await run('audit.list')).map(({ command }) => command)]).toEqual([
      [],
      ['audit.clear'],
    ])
  })

  test('with no keychain, the confirmation says that it cannot be undone', async () => {
    const { fails, capture, place, queue } = await setUp({
      bodies: ['x'],
      keychain: memoryKeychain({ available: false }),
    })
    const { leases } = await capture('messages.receive', place, { max: 1 })
    expect((await fails('leases.settle', { leases, outcome: 'ack' })).question.points[0]).toContain('cannot be undone')
    expect((await aws.counts(queue)).inFlight).toBe(1)
  })
})

describe('transfers', () => {
  test('FIFO groups keep their order, and a recently seen deduplication id swallows nothing', async () => {
    const { run, connection, queue, deadLetters } = await setUp({ fifo: true, maxReceives: 5 })
    await sendToGroups(queue, [['a1', 'acct-a']])
    await aws.drain(queue)
    const later = numbered(25, 'a2-')
    await sendToGroups(deadLetters, [['a1', 'acct-a'], ['b1', 'acct-b'], ...later.map((body) => [body, 'acct-a'])])
    expect(await run('transfer.redrive', { connection, destination: deadLetters }, YES)).toMatchObject({
      sent: 27,
      removed: 27,
      failed: 0,
    })
    const groups = Object.groupBy(await aws.drain(queue), ({ Attributes }) => Attributes.MessageGroupId)
    expect([groups['acct-a'].map(({ Body }) => Body), groups['acct-b'].length]).toEqual([['a1', ...later], 1])
  })

  test('FIFO messages behind one that stays are reported as unreachable', async () => {
    const { run, connection, place, queue } = await setUp({ fifo: true })
    const target = (await aws.createQueue(`${uniqueName('t')}.fifo`)).name
    await sendToGroups(queue, [['stays', 'g'], ...numbered(30, 'go').map((body) => [body, 'g'])])
    const report = await run(
      'transfer.move',
      { ...place, target: { connection, destination: target }, where: 'body startsWith "go"' },
      YES,
    )
    expect(report).toMatchObject({ incomplete: true, summary: expect.stringContaining('could not be reached') })
    expect((await drained(queue)).length + (await drained(target)).length).toBe(31)
  })

  test('a dry run sends nothing, and a move to the same queue ends', async () => {
    const { run, place, queue } = await setUp({ bodies: numbered(45) })
    expect(await run('transfer.move', { ...place, target: place, where: 'm01', dryRun: true })).toMatchObject({
      matched: 10,
      sent: 0,
    })
    expect(await run('transfer.move', { ...place, target: place })).toMatchObject({ sent: 45, removed: 45 })
    expect((await drained(queue)).sort()).toEqual(numbered(45))
  })

  test('edit and redrive removes the original, and a message that dies again is shown', async () => {
    const { run, capture, connection, queue, deadLetters } = await setUp({
      bodies: ['{"v":1,"id":9007199254740993}', '{"poison":true}'],
      maxReceives: 1,
    })
    const die = async () => {
      await failOnce(queue)
      await failOnce(queue)
    }
    await die()
    const place = { connection, destination: deadLetters }
    const peeked = await capture('messages.peek', place)
    const { row } = (await peeked.rows()).find(({ preview }) => preview.includes('"v"'))
    await run('transfer.redrive', {
      ...place,
      selection: { capture: peeked.capture, rows: [row] },
      edit: { set: [{ path: 'json.v', value: '2' }] },
    })
    expect(await drained(queue)).toEqual(['{"v":2,"id":9007199254740993}'])
    expect((await run('journal.list'))[0].count).toBe(1)

    await run('transfer.redrive', place)
    await die()
    const again = await capture('messages.peek', place)
    expect((await again.rows()).map(({ flags }) => flags.includes('died-again'))).toEqual([true])
    const diagnosis = await run('diagnose.run', { ...place, capture: again.capture })
    expect(diagnosis.findings.map(({ check }) => check)).toEqual(['died-again'])
    expect(diagnosis.deadLetterGroups).toMatchObject([{ origin: queue, count: 1, rows: [0] }])
  })

  test('an envelope replayed to its topic is never wrapped twice, while a move leaves it alone', async () => {
    const { run, save, capture, connection, place, queue } = await setUp()
    const topic = uniqueName('orders')
    const { TopicArn } = await aws.sns.createTopic({ Name: topic })
    await aws.sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: (await aws.attributes(queue)).QueueArn })
    await aws.sns.publish({
      TopicArn,
      Message: '{"id":9007199254740993}',
      MessageAttributes: { tier: { DataType: 'String', StringValue: 'gold' } },
    })
    const target = { connection: await save('sns', server.settings), destination: topic }
    for (let round = 0; round < 3; round++) {
      const { capture: id, leases } = await capture('messages.receive', place, { max: 1, waitSeconds: 5 })
      await run('transfer.replay', { ...target, selection: { capture: id } })
      await run('leases.settle', { leases, outcome: 'ack' })
    }
    const other = (await aws.createQueue(uniqueName('t'))).name
    await run('transfer.move', { ...place, target: { connection, destination: other } })
    expect((await drained(other)).map((body) => JSON.parse(body))).toMatchObject([
      { Message: '{"id":9007199254740993}', MessageAttributes: { tier: { Type: 'String', Value: 'gold' } } },
    ])
  })

  test('a move to a topic that nobody subscribes to is refused', async () => {
    const { fails, save, place, queue } = await setUp({ bodies: ['keep-me'] })
    const destination = uniqueName('unheard')
    await aws.sns.createTopic({ Name: destination })
    const target = { connection: await save('sns', server.settings), destination }
    expect((await fails('transfer.move', { ...place, target }, YES)).code).toBe('unroutable')
    expect(await drained(queue)).toEqual(['keep-me'])
  })

  test('a collection is replayed with a fresh id in each copy', async () => {
    const { run, capture, place, queue } = await setUp({ bodies: ['{"id":"r-1","n":1.50}'] })
    await run('collections.save', {
      name: '../smoke test',
      selection: { capture: (await capture('messages.peek', place)).capture },
    })
    expect(await run('collections.list')).toMatchObject([{ name: '../smoke test', count: 1 }])
    await aws.drain(queue)
    await run('transfer.replay', {
      ...place,
      collection: '../smoke test',
      repeat: 3,
      perSecond: 50,
      edit: { set: [{ path: 'json.id', value: 'r-{{n}}' }] },
    })
    expect((await drained(queue)).sort()).toEqual([1, 2, 3].map((n) => `{"id":"r-${n}","n":1.50}`))
  })
})

describe('watch', () => {
  async function handler(answer) {
    const received = []
    const http = createServer(async (request, response) => {
      received.push(JSON.parse(await text(request)))
      const [status, body, headers] = answer(received.at(-1))
      response.writeHead(status, headers).end(body)
    }).listen(0, '127.0.0.1')
    await once(http, 'listening')
    onTestFinished(() => void http.close())
    return { received, postTo: `http://127.0.0.1:${http.address().port}/` }
  }
  const watchOnce = async (run, input) => {
    const ticks = []
    await run(
      'watches.run',
      { ticks: 1, waitSeconds: 0, ...input },
      { write: async () => undefined, onProgress: ({ tick }) => tick && ticks.push(tick) },
    )
    return ticks
  }

  test('only a 2xx acknowledges, and the handler sees no handle', async () => {
    const { run, place, queue } = await setUp({ bodies: ['good', 'bad', 'moved'] })
    const { received, postTo } = await handler(({ body }) => [
      { good: 204, bad: 500, moved: 302 }[body],
      body === 'bad' ? 'boom' : undefined,
    ])
    const [tick] = await watchOnce(run, { ...place, postTo })
    expect(tick.results.map(({ answer, outcome }) => `${answer} ${outcome}`).sort()).toEqual([
      '204 acknowledged',
      '302 released',
      '500 boom released',
    ])
    expect(received[0].handle.value).toBe('••••')
    expect((await drained(queue)).sort()).toEqual(['bad', 'moved'])
  })

  test('a Lambda batch is posted as one event, and its listed failures stay', async () => {
    const { run, place, queue } = await setUp({ bodies: ['good', 'bad'] })
    const failures = ({ Records }) =>
      Records.filter(({ body }) => body === 'bad').map(({ messageId }) => ({ itemIdentifier: messageId }))
    const { received, postTo } = await handler((event) => [200, JSON.stringify({ batchItemFailures: failures(event) })])
    await watchOnce(run, { ...place, postTo, shape: 'lambda' })
    expect([received.length, await drained(queue)]).toEqual([1, ['bad']])
  })

  test.each([
    ['{"errorType":"Error","errorMessage":"boom","trace":[]}'],
    ['Task timed out after 3.00 seconds'],
    ['{}', { 'X-Amz-Function-Error': 'Unhandled' }],
    ['{"batchItemFailures":[{"itemIdentifier":"not-in-this-batch"}]}'],
    ['{"batchItemFailures":[{"messageId":"wrong-key"}]}'],
  ])('a Lambda failure that comes with a 200 deletes nothing: %s', async (body, headers) => {
    const { run, place, queue } = await setUp({ bodies: ['a', 'b'] })
    const { postTo } = await handler(() => [200, body, headers])
    await watchOnce(run, { ...place, postTo, shape: 'lambda' })
    expect((await drained(queue)).sort()).toEqual(['a', 'b'])
  })

  test('by default it deletes nothing, an empty poll is no error, and "leave" lets the timeout run', async () => {
    const { run, client, place, queue } = await setUp()
    expect(await watchOnce(run, place)).toEqual([{ at: expect.any(Number), received: 0, results: [] }])
    await aws.send(queue, numbered(12))
    expect(await watchOnce(run, { ...place, maxPerTick: 7, batchSize: 3 })).toMatchObject([{ received: 7 }])
    expect(await aws.counts(queue)).toEqual({ ready: 12, inFlight: 0 })
    await watchOnce(run, { ...place, outcome: 'leave' })
    await client.close()
    expect(await aws.counts(queue)).toEqual({ ready: 2, inFlight: 10 })
  })

  test('a watch posts only to this machine, and never starts with the app on production', async () => {
    const { fails, place } = await setUp({ connection: { environment: 'production' } })
    expect(
      (await fails('watches.save', { ...place, name: 'w', postTo: 'https://handler.invalid/' })).message,
    ).toContain('on this machine')
    expect((await fails('watches.save', { ...place, name: 'w', startWithApp: true })).message).toContain('production')
  })
})

describe('diagnosis', () => {
  const checks = async (run, input) => (await run('diagnose.run', input, RISK)).findings.map(({ check }) => check)
  const json = (...values) => values.map((value) => JSON.stringify(value))

  test('a healthy queue yields nothing, however often we ourselves have peeked', async () => {
    const { run, capture, place } = await setUp({ bodies: json({ id: 1 }, { id: 2 }, {}, {}), maxReceives: 10 })
    for (let round = 0; round < 6; round++) await capture('messages.peek', place, {}, RISK)
    const diagnosis = await run('diagnose.run', { ...place, peek: 10, businessKey: 'json.id' })
    expect(diagnosis).toMatchObject({ findings: [], examined: 4 })
    expect(diagnosis.skipped.map(({ check }) => check)).toContain('no-consumer')
  })

  test('it receives nothing by itself', async () => {
    const { run, place, queue } = await setUp({ bodies: ['x'] })
    await run('diagnose.run', place)
    expect((await aws.drain(queue))[0].Attributes.ApproximateReceiveCount).toBe('1')
  })

  test('a redelivery is told from a producer’s duplicate, and the report holds no body', async () => {
    const { run, place, queue } = await setUp({
      bodies: json({ id: 'again', email: 'private@example.com' }),
      maxReceives: 10,
    })
    await failOnce(queue)
    await failOnce(queue)
    await aws.send(queue, json({ id: 'twice', at: 1 }, { id: 'twice', at: 2 }))
    const { findings, report } = await run(
      'diagnose.run',
      { ...place, peek: 10, businessKey: 'json.id', processingSeconds: 45 },
      RISK,
    )
    expect(findings.find(({ check }) => check === 'redelivery')).toMatchObject({
      evidence: [expect.stringContaining('2 times')],
      nextStep: expect.stringContaining('(30 s)'),
    })
    expect(findings.find(({ check }) => check === 'producer-duplicate').evidence).toEqual([
      expect.stringContaining('twice in 2 messages'),
    ])
    expect(report).not.toContain('private@example.com')
  })

  test('a double subscription is not blamed on the producer', async () => {
    const envelope = { Type: 'Notification', MessageId: 'n-1', TopicArn: 'arn:t', Message: '{"id":1}' }
    const { run, place } = await setUp({ bodies: json(envelope, envelope) })
    expect(await checks(run, { ...place, peek: 10, businessKey: 'json.id' })).toEqual(['double-subscription'])
  })

  test('delayed messages and another consumer are found', async () => {
    const delayed = await setUp()
    await aws.send(delayed.queue, ['later'], { DelaySeconds: 600 })
    expect(await checks(delayed.run, delayed.place)).toEqual(['delayed'])

    const taken = await setUp({ bodies: ['x'] })
    await aws.sqs.receiveMessage({ QueueUrl: await aws.urlOf(taken.queue) })
    expect(await checks(taken.run, { ...taken.place, peek: 10 })).toContain('another-consumer')
  })

  test('one id is followed across queues, and a longer id is not mistaken for it', async () => {
    const { run, connection, place, queue, deadLetters } = await setUp({
      bodies: json({ order: { id: 'r-1' } }, { order: { id: 'r-10' } }),
      maxReceives: 9,
    })
    await aws.send(deadLetters, ['x'], { MessageAttributes: { trace: { DataType: 'String', StringValue: 'r-1' } } })
    const { sightings } = await run(
      'diagnose.follow',
      { id: 'r-1', places: [place, { connection, destination: deadLetters }] },
      RISK,
    )
    expect(sightings.map(({ destination, foundAt }) => [destination, foundAt])).toEqual([
      [queue, 'json.order.id'],
      [deadLetters, 'headers.trace'],
    ])
    await aws.drain(queue)
    const later = await run('diagnose.follow', { id: 'r-1', places: [place] }, RISK)
    expect(later.sightings.map(({ destination }) => destination)).toEqual([deadLetters])
  })
})

describe('round trip', () => {
  const statuses = (steps) => steps.map(({ name, status }) => `${name} ${status}`)

  test('it asks first where there are messages, and acknowledges only its own', async () => {
    const { run, fails, place, queue } = await setUp({ bodies: ['a', 'b'] })
    expect((await fails('connections.roundTrip', place)).question.points[0]).toContain('holds messages')
    expect(statuses(await run('connections.roundTrip', place, YES))).toEqual([
      'Publish passed',
      'Consume passed',
      'Redelivery passed',
      'Acknowledge passed',
    ])
    expect((await drained(queue)).sort()).toEqual(['a', 'b'])
  })

  test('on a topic it proves the tap and the webhook', async () => {
    const { run } = openCore()
    const { defaultDestination: destination } = (await run('connections.list')).find(
      ({ name }) => name === 'sandbox-topics',
    )
    expect(statuses(await run('connections.roundTrip', { connection: 'sandbox-topics', destination }, YES))).toEqual([
      'Publish passed',
      'Consume passed',
      'Redelivery not-tested',
      'Acknowledge not-tested',
      'Webhook passed',
    ])
  })
})
