import { execFileSync } from 'node:child_process'
import { mqttClient } from '../brokers/clients/mqtt.ts'
import { startMosquitto } from '../brokers/mosquitto.ts'
import { startProxy } from '../brokers/proxy.ts'
import { expect, test } from './fixtures.ts'

const BURST = 20_000

let broker: Awaited<ReturnType<typeof startMosquitto>>
let client: Awaited<ReturnType<typeof mqttClient>>

test.beforeAll(async () => {
  broker = await startMosquitto()
  client = await mqttClient(broker)
})
test.afterAll(() => broker?.stop())

async function tail(ui, url: string, topic: string) {
  await ui.addConnection('Local', 'mqtt', { URL: url })
  await ui.openByName(topic)
  await ui.tail()
  await ui.live.waitFor()
}

test('a wildcard feed has a topic tree, and a dropped link shows as a gap', async ({ ui }) => {
  const proxy = await startProxy(broker.port)
  await tail(ui, proxy.reroute(broker.url), 'site/#')
  await client.publish('site/yard/gate', 'open')
  await client.publish('site/yard/lamp', 'lit')
  await client.publish('site/hall', '')
  await expect(ui.rows).toHaveText([/site\/yard\/gate.*open/, /lit/, /\(empty\)/])

  proxy.cut()
  proxy.restore()
  await expect(ui.page.getByRole('status').filter({ hasText: '1 gap' })).toContainText(/From .*\d\.\d{3} .* to /)
  await client.publish('site/hall', 'after the gap')
  await expect(ui.row('after the gap')).toHaveCount(1)

  await ui.button('Topic tree').click()
  await ui.button('yard').click()
  await expect(ui.count).toHaveText('2 of 4 messages')
  await ui.button('Stop').click()

  // A second tail adds to the same list, which still has the first gap in it.
  await ui.tail()
  await expect(ui.page.getByRole('status').filter({ hasText: '2 gaps' })).toBeVisible()
  await ui.button('Stop').click()
  await proxy.stop()
})

test('more rows than an element can be tall are followed, scrolled and searched', async ({ ui }) => {
  const total = 300_000
  await tail(ui, broker.url, 'fast')
  // In bursts that the app can hold, since a feed that outruns it gets a gap.
  for (let sent = 0; sent < total; sent += BURST) {
    const input = Array.from({ length: BURST }, (_, index) => `{"n":${sent + index + 1}}\n`).join('')
    execFileSync('mosquitto_pub', ['-h', '127.0.0.1', '-p', `${broker.port}`, '-t', 'fast', '-l'], { input })
    await expect(ui.row(`{"n":${sent + BURST}}`)).toBeInViewport()
  }
  expect(await ui.rows.count()).toBeLessThan(50)

  await ui.table.evaluate((scroller) => scroller.scrollTo({ top: (scroller.scrollHeight - scroller.clientHeight) / 2 }))
  await expect(ui.row(`{"n":${total / 2}}`)).toBeInViewport()
  await expect(ui.page.getByLabel('Follow new messages')).not.toBeChecked()
  await ui.table.press('Home')
  await expect(ui.row('{"n":1}')).toBeInViewport()
  await ui.table.press('End')
  await expect(ui.row(`{"n":${total}}`)).toBeInViewport({ ratio: 0.9 })

  await ui.filter('json.n = 123456')
  await expect(ui.rows).toHaveText([/123,456.*123456/])
})
