import { startWebFeeds } from '../brokers/web-feeds.ts'
import { fill } from './driver.ts'
import { expect, test } from './fixtures.ts'

test('a WebSocket is tailed and sent to', async ({ ui, serve }) => {
  const server = await serve(startWebFeeds)
  await ui.addConnection('Local', 'websocket', { URL: `ws://127.0.0.1:${server.port}/room` })
  await ui.tail()
  await ui.live.waitFor()
  server.publish('/room', Buffer.from('theirs'))
  await ui.send('ours')
  await expect(ui.rows).toHaveText([/theirs/, /ours/])
  expect(server.seen('/room').map(String)).toEqual(['theirs', 'ours'])
})

test('an event stream is tailed, with saved headers replaced by several lines', async ({ ui, serve }) => {
  const server = await serve(startWebFeeds)
  const url = `http://127.0.0.1:${server.port}/private`
  await ui.addConnection('Local', 'sse', { URL: url, Headers: 'Authorization: Bearer lapsed' })
  await ui.tail()
  await expect(ui.page.getByRole('main').getByRole('alert')).toContainText('401')

  await ui.command('Edit connection')
  await expect(ui.dialog.getByLabel('Headers')).toHaveAttribute('placeholder', 'Saved')
  await fill(ui.dialog, { Headers: 'X-Team: north\nAuthorization: Bearer made-up-token' })
  await ui.button('Save', ui.dialog).click()
  await ui.tail()
  await ui.live.waitFor()
  server.publish('/private', Buffer.from('news'))
  await expect(ui.rows).toHaveText([/news/])
  expect(server.requests.at(-1).headers).toMatchObject({ 'x-team': 'north' })
})
