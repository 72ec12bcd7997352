import { join } from 'node:path'
import { startActiveMq } from '../brokers/activemq.ts'
import { activeMqClient } from '../brokers/clients/activemq.ts'
import { expect, test } from './fixtures.ts'
import { mainJob } from './main-job.ts'

let broker: Awaited<ReturnType<typeof startActiveMq>>
let client: Awaited<ReturnType<typeof activeMqClient>>

test.beforeAll(async () => {
  // The first run downloads the broker.
  test.setTimeout(600_000)
  broker = await startActiveMq()
  client = await activeMqClient(broker)
})

test.afterAll(async () => {
  client?.close()
  await broker?.stop()
})

const connect = (ui) =>
  ui.addConnection('Local', 'activemq', { URL: broker.stompUrl, 'Jolokia URL': broker.jolokiaUrl })

test('the main job on ActiveMQ, where release frees a whole batch', async ({ ui }) => {
  await client.send('orders', ['{"order":1}', '{"order":2}', '{"order":3}'])
  await connect(ui)
  const counts = () => client.counts('orders')
  await mainJob(ui, { name: 'orders', timer: 'Queuelens hold timer (seconds)', counts }, 3)

  await ui.receive({ 'Most messages': 2 })
  await expect(ui.row('held')).toHaveCount(2)
  await ui.row('held').first().click()
  await ui.button('Release all 2').click()
  await expect(ui.row('released')).toHaveCount(2)
  await expect.poll(counts).toEqual({ ready: 2, inFlight: 0 })
  expect((await client.drain('orders')).map(({ body }) => `${body}`)).toEqual(['{"order":2}', '{"order":3}'])
})

async function exportAll(ui, home) {
  await ui.answerFileDialogs(join(home, 'all.ndjson'))
  await ui.button('Select all').click()
  await ui.more('Export')
  await ui.button('Export…', ui.dialog).click()
}

test('all of 450 messages are listed, exported and searched', async ({ ui, home }) => {
  await client.send('long', [...Array(449).fill('hay'), 'needle'], { persistent: 'false' })
  await connect(ui)
  await ui.open('long')
  await ui.peek({ 'Most messages': 1_000 })
  await expect(ui.count).toHaveText('450 messages')
  await exportAll(ui, home)
  await expect(ui.toast).toContainText('Exported 450 messages')
  await ui.filter('needle')
  await expect(ui.rows).toHaveText([/^450needle/])
})

test('a browse that may have hit the page limit says so on the list, the export and the search', async ({
  ui,
  home,
}) => {
  await client.send('full-page', Array(400).fill('hay'), { persistent: 'false' })
  // Without Jolokia there is no total to compare with.
  await ui.addConnection('Local', 'activemq', { URL: broker.stompUrl })
  await ui.open('full-page')
  await ui.peek({ 'Most messages': 1_000 })
  const warning = ui.page.getByRole('status').filter({ hasText: 'This list may not be complete' })
  await expect(warning).toContainText('400 of possibly more')
  await exportAll(ui, home)
  await expect(ui.toast).toContainText('400 of possibly more')
  await ui.filter('needle')
  await expect(ui.count).toHaveText('0 of 400 messages')
  await expect(warning).toBeVisible()
})

test('a time just after midnight is shown and filtered in the stated zone', async ({ launch }) => {
  await client.send('night', ['after'], { timestamp: 1741561625042 })
  await client.send('night', ['before'], { timestamp: 1741561199999 })
  const ui = await launch({ TZ: 'Europe/Berlin', LANG: 'en_US.UTF-8' })
  await connect(ui)
  await ui.open('night')
  await ui.peek()
  await expect(ui.table.getByRole('columnheader', { name: 'Europe/Berlin' })).toBeVisible()
  await expect(ui.row('after')).toContainText('2025-03-10 00:07:05.042')
  await ui.tab('Delivery')
  await expect(ui.inspector).toContainText('10 March 2025, 00:07:05.042 +01:00')
  await expect(ui.inspector).toContainText('9 March 2025, 23:07:05.042 UTC')

  await ui.filter('sentAt >= "2025-03-10"')
  await expect(ui.rows).toHaveText([/after/])
})
