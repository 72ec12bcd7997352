import { join } from 'node:path'
import { Worker } from 'bullmq'
import { describe, expect, onTestFinished, test } from 'vitest'
import { redisClient } from '../brokers/clients/redis.ts'
import { startRedis } from '../brokers/redis.ts'
import { openCore } from '../core/harness.ts'
import { startTail } from '../core/tailing.ts'
import { eventually } from '../support/eventually.ts'
import { uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { tlsFront } from './servers.ts'

const { broker, client } = suiteBroker(startRedis, redisClient)

async function setUp(provider, settings = {}) {
  const app = openCore()
  const connection = await app.save(provider, { url: broker.url, ...settings })
  const at = (destination) => ({ connection, destination })
  async function peek(destination, extra = {}) {
    const lines = []
    await app.run(
      'messages.peek',
      { ...at(destination), ...extra },
      { write: async (written) => void lines.push(...written) },
    )
    return lines
  }
  const checks = async (destination, extra = {}) =>
    (await app.run('diagnose.run', { ...at(destination), ...extra })).findings.map(({ check }) => check)
  return { ...app, connection, at, peek, checks, name: uniqueName('k') }
}

describe('connecting', () => {
  test('a login with special characters, a database and TLS all work, and a wrong password is named', async () => {
    const password = 't3st#a@b:c/d%41?'
    await client.redis.acl('SETUSER', 'tester', 'on', `>${password}`, '~*', '+@read', '+select', '+type')
    await client.redis.multi().select(3).xadd('elsewhere', '*', 'body', 'x').select(0).exec()
    const { port, client: certificates } = await tlsFront(broker.port)
    const login = { url: `rediss://localhost:${port}/3`, username: 'tester', password, ...certificates }
    expect(await (await setUp('redis', login)).peek('elsewhere', { template: '{{input.body}}' })).toEqual(['x'])
    const wrong = await setUp('redis', { ...login, password: 'wrong-password' })
    expect((await wrong.fails('destinations.open', wrong.at('elsewhere'))).code).toBe('auth')
  })
})

describe('streams', () => {
  test('repeated fields keep their order in the viewer, in a copy, and through a file', async () => {
    const { run, at, peek, name, home } = await setUp('redis')
    const entries = [
      ['tag', 'red', 'tag', 'fragile'],
      ['before', '1', 'data', '{"n":1.50}', 'after', '2'],
    ]
    for (const fields of entries) await client.redis.xadd(name, '*', ...fields)
    await client.redis.xgroup('CREATE', `${name}-copy`, 'g', '$', 'MKSTREAM')
    expect(await peek(name, { template: '{{input.json}} {{input.headers}}' })).toEqual([
      '{"tag":"red","tag":"fragile"} {"tag":["red","fragile"]}',
      '{"n":1.50} {"before":"1","after":"2"}',
    ])
    const file = join(home, 'out.ndjson')
    await run('transfer.copy', { ...at(name), target: at(`${name}-copy`) })
    await run('transfer.export', { ...at(name), file, format: 'ndjson' })
    await run('transfer.replay', { ...at(`${name}-copy`), file })
    expect((await client.redis.xrange(`${name}-copy`, '-', '+')).map(([, fields]) => fields)).toEqual([
      ...entries,
      ...entries,
    ])
  })

  test('pending entries are seen without a change, diagnosed, claimed and acknowledged', async () => {
    const { run, at, peek, checks, name } = await setUp('redis')
    const { redis } = client
    const group = `${name}/pack/ers`
    await redis.xgroup('CREATE', name, 'pack/ers', '$', 'MKSTREAM')
    expect(await checks(name)).toEqual([])
    const ids = [await redis.xadd(name, '*', 'body', 'a'), await redis.xadd(name, '*', 'body', 'b')]
    expect(await checks(name)).toEqual(['lag-without-member'])
    await redis.xreadgroup('GROUP', 'pack/ers', 'crashed', 'STREAMS', name, '>')
    await redis.xclaim(name, 'pack/ers', 'crashed', 0, ...ids, 'IDLE', 600_000, 'JUSTID')

    const before = await client.snapshot(name)
    expect((await peek(group)).map((line) => JSON.parse(line))).toMatchObject(
      ['a', 'b'].map((body) => ({ body, receiveCount: 1, native: { consumer: 'crashed' } })),
    )
    expect(await checks(group)).toEqual(['abandoned-pending'])
    expect(await client.snapshot(name)).toEqual(before)

    await run('messages.act', { ...at(group), action: 'claim', ids: [ids[0]], values: { consumer: 'live' } })
    await run('messages.act', { ...at(group), action: 'acknowledge', ids: [ids[1]] })
    expect(await redis.xpending(name, 'pack/ers', '-', '+', 10)).toEqual([[ids[0], 'live', expect.any(Number), 1]])
  })

  test('a stream that cannot be asked about does not fail the list', async () => {
    await client.redis.acl('SETUSER', 'narrow', 'on', '>made-up', '~mine*', '+@read', '+select')
    const [mine, notText] = [Buffer.from('mine'), Buffer.from('mine\xff', 'latin1')]
    const adding = client.redis.multi().select(4)
    for (const key of [mine, notText, 'theirs']) adding.xadd(key, '*', 'body', 'x')
    await adding.select(0).exec()
    const { run, connection } = await setUp('redis', { database: 4, username: 'narrow', password: 'made-up' })
    const { destinations } = await run('destinations.list', { connection })
    expect(destinations.map(({ name, depth }) => [name, depth])).toEqual([
      ['mine', 1],
      ['theirs', undefined],
    ])
  })

  test('a read can start at a time, and a position that was trimmed away is named', async () => {
    const { run, fails, at, peek, name } = await setUp('redis')
    for (const id of ['1000-0', '2000-0', '2000-1']) await client.redis.xadd(name, id, 'body', id)
    expect(await peek(name, { start: { kind: 'time', at: 2_000 }, template: '{{input.body}}' })).toEqual([
      '2000-0',
      '2000-1',
    ])
    await startTail(run, { ...at(name), start: { kind: 'earliest' }, max: 1 }).done
    await client.redis.xtrim(name, 'MAXLEN', 1)
    expect((await fails('messages.tail', at(name))).code).toBe('position-expired')
  })
})

describe('key changes', () => {
  async function announce(flags) {
    await client.redis.config('SET', 'notify-keyspace-events', flags)
    onTestFinished(() => client.redis.config('SET', 'notify-keyspace-events', ''))
  }

  test('it says when notifications are off, and leaves them off', async () => {
    const { fails, at, checks } = await setUp('redis-keys')
    expect((await fails('messages.tail', at('*'))).message).toContain('notifications are off')
    expect([await checks('*'), await client.redis.config('GET', 'notify-keyspace-events')]).toEqual([
      ['notifications-off'],
      ['notify-keyspace-events', ''],
    ])
  })

  test.each(['KA', 'EA'])('with %s, only the pattern’s keys in the database show, with their values', async (flags) => {
    await announce(flags)
    const { run, at, name } = await setUp('redis-keys', { values: true })
    const tail = startTail(run, {
      ...at(`${name}.[a-c]*`),
      template: '{{input.destination}} {{input.native.event}} {{input.json}}',
    })
    await tail.listening()
    await client.redis
      .multi()
      .set(`${name}xa`, '1')
      .set(`${name}.z`, '1')
      .select(1)
      .set(`${name}.a`, '1')
      .select(0)
      .hset(`${name}.b1`, 'qty', '2')
      .exec()
    await tail.shows([`${name}.b1 hset {"qty":"2"}`])
  })

  test.each(['KA', 'EA'])('with %s, a range may run backwards, as in Redis', async (flags) => {
    await announce(flags)
    const { run, at, name } = await setUp('redis-keys')
    const tail = startTail(run, { ...at(`${name}.[c-a]`), template: '{{input.destination}}' })
    await tail.listening()
    await client.redis.mset(`${name}.z`, '1', `${name}.b`, '1')
    await tail.shows([`${name}.b`])
  })

  test('where misses are announced, reading a deleted key does not set off read after read', async () => {
    await announce('KAm')
    const { run, at, name } = await setUp('redis-keys', { values: true })
    await client.redis.set(name, '1')
    const tail = startTail(run, { ...at(`${name}*`), template: '{{input.native.event}}' })
    await tail.listening()
    await client.redis.del(name)
    await eventually(() => tail.bodies).toContain('keymiss')
    await client.redis.set(`${name}.marker`, '1')
    await tail.shows(['del', 'keymiss', 'set'])
  })
})

describe('BullMQ', () => {
  function work(name, handler, options = {}) {
    const worker = new Worker(name, handler, { connection: client.redis, ...options }).on('error', () => undefined)
    onTestFinished(() => worker.close(true))
    return worker
  }

  test('looking changes no key; failed jobs show their reason; retry, promote and remove work, and a remove can be undone', async () => {
    const { run, connection, at, peek, name } = await setUp('bullmq')
    const queue = await client.jobQueue(name)
    const worker = work(name, () => Promise.reject(new Error('mailbox full')))
    const failed = [await queue.add('email', { n: 1 }, { attempts: 2 }), await queue.add('email', { n: 2 })]
    const delayed = await queue.add('email', { n: 3 }, { delay: 3_600_000 })
    await expect.poll(() => queue.getFailedCount(), { timeout: 10_000 }).toBe(2)
    await worker.close()
    await client.redis.hset(queue.toKey('meta'), 'opts.maxLenEvents', '777', 'version', 'theirs')

    const before = await client.snapshot(`bull:${name}:[^s]*`)
    expect((await run('destinations.list', { connection })).destinations).toContainEqual(
      expect.objectContaining({ name: `${name}/failed`, depth: 2 }),
    )
    expect((await peek(`${name}/failed`)).map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({
        json: { n: 1 },
        receiveCount: 2,
        native: expect.objectContaining({ failedReason: 'mailbox full', attemptsMade: 2, stalledCounter: 0 }),
      }),
    )
    expect(await peek(`${name}/events`, { template: '{{input.json.event}}' })).toContain('failed')
    expect(await client.snapshot(`bull:${name}:[^s]*`)).toEqual(before)

    await run('messages.act', { ...at(`${name}/failed`), action: 'retry', ids: [failed[0].id] })
    await run('messages.act', { ...at(`${name}/failed`), action: 'remove', ids: [failed[1].id] })
    await run('messages.act', { ...at(`${name}/delayed`), action: 'promote', ids: [delayed.id] })
    expect(await queue.getJobCounts('waiting', 'failed', 'delayed')).toMatchObject({
      waiting: 2,
      failed: 0,
      delayed: 0,
    })
    await run('journal.restore', { entry: (await run('journal.list'))[0].id })
    expect((await queue.getWaiting()).map(({ name, data }) => `${name} ${data.n}`).sort()).toEqual([
      'email 1',
      'email 2',
      'email 3',
    ])
    expect(await client.redis.hmget(queue.toKey('meta'), 'opts.maxLenEvents', 'version')).toEqual(['777', 'theirs'])
  })

  test('a sent job keeps its bytes and reaches a real worker, and one that is not JSON is refused', async () => {
    const { run, fails, at, checks, name } = await setUp('bullmq')
    const queue = await client.jobQueue(name)
    const body = '{ "id": 9007199254740993, "price": 19.90 }'
    const { id } = await run('messages.send', { ...at(name), body, fields: { jobName: 'charge' } })
    expect(await client.redis.hget(queue.toKey(id), 'data')).toBe(body)
    expect((await fails('messages.send', { ...at(name), body: 'plain' })).message).toContain('not JSON')
    expect(await checks(name)).toEqual(['no-consumer'])

    const handled = []
    work(name, async (job) => void handled.push(job.name))
    await expect.poll(() => handled, { timeout: 10_000 }).toEqual(['charge'])
    expect([await checks(name), (await run('diagnose.run', at(name))).stats.consumers]).toEqual([[], 1])
    await queue.pause()
    expect(await checks(name)).toEqual(['queue-paused'])
  })

  test('a job whose worker lost its lock is found as stalled', async () => {
    const { checks, name } = await setUp('bullmq')
    const queue = await client.jobQueue(name)
    await queue.add('slow', {})
    await work(name, null, { lockDuration: 50 }).getNextJob('token')
    work(name, async () => undefined, { stalledInterval: 100 })
    await expect.poll(() => queue.getCompletedCount(), { timeout: 20_000 }).toBe(1)
    expect(await checks(`${name}/completed`, { peek: 10 })).toContain('stalled-jobs')
  })
})
