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
