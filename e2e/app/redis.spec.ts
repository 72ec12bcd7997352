import { redisClient } from '../brokers/clients/redis.ts'
import { startRedis } from '../brokers/redis.ts'
import { fill } from './driver.ts'
import { expect, test } from './fixtures.ts'

let broker: Awaited<ReturnType<typeof startRedis>>
let client: ReturnType<typeof redisClient>

test.beforeAll(async () => {
  // The first run downloads the broker.
  test.setTimeout(600_000)
  broker = await startRedis()
  client = redisClient(broker)
})

test.afterAll(async () => {
  client?.close()
  await broker?.stop()
})

test("a broker's own action is offered for the selected row, with its fields", async ({ ui }) => {
  const { redis } = client
  const owners = async () => (await redis.xpending('parcels', 'sorters', '-', '+', 10)).map(([, owner]) => owner)
  await redis.xgroup('CREATE', 'parcels', 'sorters', '$', 'MKSTREAM')
  for (const tag of ['red', 'fragile']) await redis.xadd('parcels', '*', 'tag', tag)
  await redis.xreadgroup('GROUP', 'sorters', 'stalled', 'STREAMS', 'parcels', '>')

  await ui.addConnection('Local', 'redis', { URL: broker.url })
  await ui.open('parcels/sorters')
  await ui.peek()
  await ui.row('fragile').click()
  await ui.tab('Body')
  await expect(ui.editor('Body')).toContainText('fragile')
  await ui.more('Claim')
  await fill(ui.dialog, { 'For the consumer': 'rescuer' })
  await ui.button('Claim', ui.dialog).click()
  await expect(ui.toast).toContainText('done for 1 of 1 message')
  expect(await owners()).toEqual(['stalled', 'rescuer'])
})

test('a tail whose place was trimmed away goes on from the earliest or the latest entry', async ({ ui }) => {
  const add = (body: string) => client.redis.xadd('ticks', '*', 'body', body)
  async function stopAndLoseThePlace(kept: string) {
    await ui.button('Stop').click()
    await expect(ui.live).toBeHidden()
    await add('trimmed')
    await add(kept)
    await client.redis.xtrim('ticks', 'MAXLEN', 1)
    await ui.tail()
    await ui.page.getByRole('main').getByRole('alert').waitFor()
  }
  await add('old')
  await ui.addConnection('Local', 'redis', { URL: broker.url })
  await ui.open('ticks')
  await ui.tail()
  await ui.live.waitFor()
  await ui.send('first')
  await expect(ui.rows).toHaveText([/first/])

  await stopAndLoseThePlace('earliest')
  await ui.button('Tail from earliest').click()
  await expect(ui.rows).toHaveText([/first/, /earliest/])

  await stopAndLoseThePlace('skipped')
  await ui.button('Tail from latest').click()
  await ui.live.waitFor()
  await add('latest')
  await expect(ui.rows).toHaveText([/first/, /earliest/, /latest/])
})

test('a BullMQ job is added and read, and a key change is tailed', async ({ ui }) => {
  const queue = await client.jobQueue('emails')
  await ui.addConnection('Jobs', 'bullmq', { URL: broker.url })
  await ui.open('emails')
  await ui.send('{"to":"north"}', { 'Job name': 'welcome' })
  expect(await queue.getWaiting()).toMatchObject([{ name: 'welcome', data: { to: 'north' } }])
  await ui.peek()
  await expect(ui.rows).toHaveText([/{"to":"north"}/])
  await queue.close()

  await client.redis.config('SET', 'notify-keyspace-events', 'KEA')
  await ui.addConnection('Keys', 'redis-keys', { URL: broker.url, 'Key pattern': 'session:*' })
  await ui.tail()
  await ui.live.waitFor()
  await client.redis.set('session:1', 'open')
  await expect(ui.rows).toHaveText([/session:1/])
})
