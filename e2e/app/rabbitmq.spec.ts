import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { fill } from './driver.ts'
import { expect, rabbitForm, test } from './fixtures.ts'
import { mainJob } from './main-job.ts'

async function connect(ui, rabbit, queue) {
  await ui.addConnection('Local', 'rabbitmq', rabbitForm(rabbit))
  await ui.open(queue)
}

test('the main job on RabbitMQ', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('orders')
  await amqp.send('orders', ['{"order":1}', '{"order":2}', '{"order":3}'])
  async function counts() {
    const queue = await amqp.api('/queues/%2F/orders')
    return { ready: await amqp.ready('orders'), inFlight: queue.messages_unacknowledged }
  }

  await ui.addConnection('Local', 'rabbitmq', rabbitForm(rabbit))
  await mainJob(ui, { name: 'orders', timer: 'Queuelens hold timer (seconds)', counts }, 3)
  expect((await amqp.drain('orders')).map(({ content }) => `${content}`)).toEqual(['{"order":2}', '{"order":3}'])
})

test('a password full of special characters survives a restart, in the keychain alone', async ({
  launch,
  home,
  rabbit,
  amqp,
}) => {
  const password = 't3st#a@b:c/d%41?'
  const host = `127.0.0.1:${rabbit.port}`
  await amqp.api('/users/tester', 'PUT', { password, tags: 'management' })
  await amqp.api('/permissions/%2F/tester', 'PUT', { configure: '.*', write: '.*', read: '.*' })
  await amqp.createQueue('guarded')
  await amqp.send('guarded', ['let-me-in'])

  const first = await launch()
  const common = { 'Management URL': rabbit.managementUrl }
  await first.button('New connection').click()
  await fill(first.dialog, { Provider: 'rabbitmq', URL: `amqp://${host}`, User: 'tester', Password: `${password}x` })
  await first.button('Test', first.dialog).click()
  await expect(first.dialog.getByRole('listitem').filter({ hasText: /^Sign-in/ })).toContainText(/failed.*password/)
  await expect(first.dialog.getByRole('list', { name: 'Test steps' })).not.toContainText('t3st')
  await first.closeDialog()
  await first.addConnection('Typed', 'rabbitmq', {
    ...common,
    URL: `amqp://${host}`,
    User: 'tester',
    Password: password,
  })
  await first.addConnection('Pasted', 'rabbitmq', {
    ...common,
    URL: `amqp://tester:${encodeURIComponent(password)}@${host}`,
  })
  await first.closeWindow()

  const ui = await launch()
  for (const name of ['Typed', 'Pasted']) {
    await ui.selectConnection(name)
    await ui.open('guarded')
    await ui.peek()
    await expect(ui.row('let-me-in')).toHaveCount(1)
    await ui.command('Edit connection')
    await expect(ui.dialog.getByLabel('URL', { exact: true })).toHaveValue(new RegExp(`${host}/?$`))
    expect(await ui.page.content()).not.toContain('t3st')
    await ui.closeDialog()
  }

  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes('t3st'))).toEqual([])
  expect(
    execFileSync('secret-tool', ['search', '--all', 'service', 'queuelens'], { encoding: 'utf8', stdio: 'pipe' }),
  ).toContain('t3st')
})

test('production is read-only until it is lifted', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('payments')
  await ui.addConnection('Live', 'rabbitmq', { ...rabbitForm(rabbit), Environment: 'production' })
  await expect(ui.page.getByRole('banner')).toHaveCSS('background-color', 'rgb(165, 32, 26)')
  await ui.open('payments')

  await ui.button('Send…').click()
  await ui.typeInEditor('Body to send', '"{\\"kind\\":\\"ping\\"}"')
  await ui.button('Add header').click()
  await fill(ui.dialog, { 'Header 1 name': 'attempt', 'Header 1 type': 'int32', 'Header 1 value': '3' })
  await ui.button('Send', ui.dialog).click()
  await expect(ui.button('Lift for 15 minutes', ui.dialog)).toBeVisible()
  expect(await amqp.ready('payments')).toBe(0)

  await ui.button('Lift for 15 minutes', ui.dialog).click()
  await ui.confirm()
  await expect(ui.dialog).toContainText('Sent at')
  const [sent] = await amqp.drain('payments')
  expect([`${sent.content}`, sent.properties.headers]).toEqual(['"{\\"kind\\":\\"ping\\"}"', { attempt: 3 }])
  await expect(ui.page.locator('header')).toContainText(/Writable for 1[45]:/)
})

test('a 15 MB message is listed, shown shortened, and saved and replayed whole', async ({ ui, home, rabbit, amqp }) => {
  const huge = `${'x'.repeat(15_000_000)}END`
  const array = `[${Array(15_000).fill('{"sku":"A-100","qty":2,"ok":true}')}]`
  await amqp.createQueue('large')
  await amqp.createQueue('large-copy')
  await amqp.send('large', [array, huge, 'small'])
  await connect(ui, rabbit, 'large')
  await ui.peek()
  await expect(ui.rows).toHaveText([/510\.0 KB/, /15\.0 MB/, /small.*5 B/])

  await ui.row('15.0 MB').click()
  await ui.tab('Body')
  await expect(ui.inspector).toContainText('Shortened for display')
  const file = join(home, 'body')
  await ui.answerFileDialogs(file)
  await ui.button('Save the body').click()
  await expect(ui.toast).toContainText('Saved 15.0 MB')
  expect(readFileSync(file).equals(Buffer.from(huge))).toBe(true)

  await ui.button('Replay…').click()
  await fill(ui.dialog, { 'Target destination': 'large-copy' })
  await ui.button('Replay', ui.dialog).click()
  await expect.poll(() => amqp.ready('large-copy')).toBe(1)
  expect((await amqp.drain('large-copy'))[0].content.equals(Buffer.from(huge))).toBe(true)
})

test('what is shown is what was sent', async ({ launch, rabbit, amqp }) => {
  const integers = '{"orderId":9007199254740993,"ledger":-8123456789012345679,"serial":123456789012345678901234}'
  await amqp.createQueue('exact')
  await amqp.send('exact', [
    integers,
    '{"temp":21.0,"price":19.90,"n":1E3,"z":-0.0}',
    '{"state":"open","10":"x","2":"y","state":"shut"}',
    Buffer.from('CJYBAP/+gMMoDQo=', 'base64'),
    '<img src=x onerror="document.title=1">',
  ])
  const ui = await launch()
  await connect(ui, rabbit, 'exact')
  await ui.peek()
  await ui.tab('Body')
  const body = ui.editor('Body')

  await expect(ui.rows.first()).toContainText(integers)
  await expect(body).toContainText('"serial": 123456789012345678901234')
  await ui.rows.first().click()
  await ui.more('Copy as JSON')
  await expect.poll(ui.clipboard).toMatch(/"orderId": ?9007199254740993/)

  await ui.row('temp').click()
  await expect(body).toHaveText(/21\.0,.*19\.90,.*1E3,.*-0\.0/)
  await ui.row('state').click()
  await expect(body).toHaveText(/"open".*"10".*"2".*"shut"/)
  await expect(ui.inspector.getByRole('status')).toContainText('state')
  await ui.row('binary').click()
  await expect(body).toHaveText(/08\s96\s01\s00\sff\sfe\s80\sc3.*28\s0d\s0a/)
  await ui.row('<img src=x').click()
  await expect(body).toContainText('onerror')
  await expect(ui.page.locator('img')).toHaveCount(0)

  for (const [where, matched] of [
    ['9007199254740993', 1],
    ['9007199254740992', 0],
    ['open', 1],
  ]) {
    await ui.filter(where)
    await expect(ui.count).toHaveText(`${matched} of 5 messages`)
  }
})

test('an edit changes one byte, whatever the line endings, and is previewed first', async ({ ui, rabbit, amqp }) => {
  const original = '{"qty":1,\r\n"id":9007199254740993,\n"price":5.10}\r\n'
  await amqp.createQueue('edited')
  await amqp.send('edited', [original])
  await connect(ui, rabbit, 'edited')
  await ui.peek()
  await ui.rows.first().click()
  await ui.button('Replay…').click()
  await ui.button('Edit the body').click()
  await ui.editor('Edited body').click()
  await ui.page.keyboard.press('Control+Home')
  for (const key of ['End', 'ArrowLeft', 'Backspace', '2']) await ui.page.keyboard.press(key)

  await expect(ui.button('Replay', ui.dialog)).toBeHidden()
  await ui.button('Preview the change').click()
  await expect(ui.editor('Preview of the change').last()).toContainText(/"qty":\s?2/)
  expect(await amqp.ready('edited')).toBe(1)
  await ui.button('Replay', ui.dialog).click()
  await expect.poll(() => amqp.ready('edited')).toBe(2)
  expect((await amqp.drain('edited')).map(({ content }) => `${content}`)).toEqual([
    original,
    original.replace('1', '2'),
  ])
})

test('a stream is read from a chosen position, and its tail resumes', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('log', { 'x-queue-type': 'stream' })
  await amqp.send('log', ['zero', 'one', 'two'])
  await connect(ui, rabbit, 'log')
  await ui.peek({ 'Start at': 'position', Position: '1' })
  await expect(ui.rows).toHaveText([/one/, /two/])

  await ui.tail({ 'Start at': 'last', 'How many': 1 })
  await expect(ui.rows).toHaveText([/two/])
  await ui.button('Stop').click()
  await amqp.send('log', ['three'])
  await ui.tail({ 'Start at': 'default' })
  await expect(ui.rows).toHaveText([/two/, /three/])
})

test('a redrive that is cancelled, or whose window is closed, loses nothing', async ({ ui, rabbit, amqp }) => {
  const bodies = Array.from({ length: 200 }, (_, index) => `m${String(index + 1).padStart(3, '0')}`)
  await amqp.createQueue('slow')
  await amqp.createQueue('slow-dlq')
  await amqp.send('slow-dlq', bodies)
  await connect(ui, rabbit, 'slow-dlq')
  await ui.command('Redrive dead letters')
  await fill(ui.dialog, { 'Target destination': 'slow', 'Messages a second': 5 })

  await ui.button('Redrive', ui.dialog).click()
  await expect.poll(() => amqp.ready('slow')).toBeGreaterThan(2)
  await ui.button('Cancel', ui.dialog).click()
  await expect(ui.button('Start over')).toBeVisible()
  const moved = await amqp.ready('slow')
  await expect(ui.dialog.getByRole('status').first()).toContainText(new RegExp(`\\b${moved}\\b`))

  await ui.button('Start over').click()
  await ui.button('Redrive', ui.dialog).click()
  await expect.poll(() => amqp.ready('slow')).toBeGreaterThan(moved + 2)
  await ui.closeWindow()

  await expect.poll(async () => (await amqp.ready('slow')) + (await amqp.ready('slow-dlq'))).toBe(200)
  const left = await amqp.drain('slow-dlq')
  expect(left.length).toBeGreaterThan(0)
  expect([...(await amqp.drain('slow')), ...left].map(({ content }) => `${content}`).sort()).toEqual(bodies)
})

test('a move is handed to the broker, but not with a filter', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('handed')
  await amqp.createQueue('handed-to')
  await amqp.send('handed', ['one', 'two'])
  await connect(ui, rabbit, 'handed')
  await ui.command('Move messages')
  await fill(ui.dialog, {
    'Target destination': 'handed-to',
    'Only those that match': 'one',
    'Let the broker do it': true,
  })
  await ui.button('Move', ui.dialog).click()
  await expect(ui.dialog.getByRole('alert')).toContainText('takes the whole queue')

  await fill(ui.dialog, { 'Only those that match': '' })
  await expect(ui.dialog.getByRole('alert')).toBeHidden()
  await ui.button('Move', ui.dialog).click()
  await expect(ui.dialog.getByRole('status')).toContainText(/shovel/i)
  await expect.poll(() => amqp.ready('handed-to')).toBe(2)
  expect(await amqp.ready('handed')).toBe(0)
})

test('a broker that stops while messages are held loses none, and the app carries on', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('fragile')
  await amqp.send('fragile', ['one', 'two'])
  await connect(ui, rabbit, 'fragile')
  await ui.receive()
  await expect(ui.row('held')).toHaveCount(2)

  await rabbit.halt()
  try {
    await expect(ui.row('hold lost')).toHaveCount(2)
    await ui.receive()
    await expect(ui.page.getByRole('main').getByRole('alert')).toContainText(String(rabbit.port))
  } finally {
    await rabbit.resume()
  }

  await ui.receive()
  await ui.row(/held.*one/).click()
  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  await ui.closeWindow()
  const witness = await rabbitMqClient(rabbit)
  await expect.poll(() => witness.ready('fragile')).toBe(1)
  expect(`${(await witness.drain('fragile'))[0].content}`).toBe('two')
  await witness.close()
})
