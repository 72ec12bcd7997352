import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { awsForm, fill } from './driver.ts'
import { expect, test } from './fixtures.ts'

async function openOrders(ui, aws, bodies: string[]) {
  await aws.createQueue('orders')
  await aws.send('orders', bodies)
  await ui.addConnection('Emulator', 'sqs', awsForm(aws))
  await ui.open('orders')
  await ui.peek()
  await expect(ui.count).toHaveText(`${bodies.length} messages`)
}

test('a saved filter picks messages for a collection, which is replayed twice over elsewhere', async ({ ui, aws }) => {
  await aws.createQueue('elsewhere')
  await openOrders(ui, aws, ['{"qty":1}', '{"qty":7}'])
  await ui.filter('json.qty > 5')
  await ui.button('Saved filters').click()
  await ui.page.getByLabel('Name for this filter').fill('Large')
  await ui.button('Save').click()
  await ui.button('Large').waitFor()
  await ui.button('Clear the filter').click()
  await expect(ui.count).toHaveText('2 messages')
  await ui.button('Saved filters').click()
  await ui.button('Large').click()
  await expect(ui.count).toHaveText('1 of 2 messages')

  await ui.button('Select all').click()
  await ui.more('Save as a collection')
  await fill(ui.dialog, { Name: 'Large orders' })
  await ui.button('Save', ui.dialog).click()
  await expect(ui.dialog).toBeHidden()
  await ui.command('Collections')
  await ui.button('Replay…', ui.dialog).click()
  await fill(ui.dialog, { 'Target destination': 'elsewhere', 'Copies of each': 2 })
  await ui.button('Replay', ui.dialog).click()
  await ui.button('Start over').waitFor()
  expect((await aws.drain('elsewhere')).map(({ Body }) => Body)).toEqual(['{"qty":7}', '{"qty":7}'])
})

test('a schema is inferred from the list, and a decoder is loaded from a file', async ({ ui, aws, home }) => {
  await openOrders(ui, aws, ['{"qty":1}', '{"qty":2}'])
  await ui.command('Schema and decoder')
  await ui.button('Infer from the list').click()
  await expect(ui.editor('JSON Schema')).toContainText('"qty"')
  await ui.tab('Decode Protobuf or Avro')
  const file = join(home, 'order.proto')
  writeFileSync(file, '\uFEFFsyntax = "proto3"; message Order { int32 qty = 1; }', 'utf16le')
  await ui.answerFileDialogs(file)
  await ui.button('From a file…').click()
  await expect(ui.editor('Decoder schema')).toContainText('Order')
  await ui.button('Save', ui.dialog).click()
  await expect(ui.dialog).toBeHidden()

  await aws.send('orders', ['{"qty":"many"}', Buffer.from([0x08, 0x96, 0x01]).toString('base64')])
  await ui.peek()
  await expect(ui.row('many')).toContainText('invalid')
  await expect(ui.row(/"qty":\s?150/)).toHaveCount(1)
})

test('a deleted message can be looked at, and a followed id leads to its row', async ({ ui, aws }) => {
  await openOrders(
    ui,
    aws,
    Array.from({ length: 60 }, (_, index) => `{"id":"o-${100 + index}"}`),
  )
  await ui.table.press('End')
  await expect(ui.inspector).toContainText('#60')
  const [lastId] = (await ui.rows.last().innerText()).match(/o-\d+/)
  await ui.table.press('Home')
  await expect(ui.row(lastId)).toHaveCount(0)

  await ui.command('Follow an id')
  await fill(ui.dialog, { 'Business, correlation or message id': lastId })
  await ui.button('Follow').click()
  await ui.button('Show').click()
  await expect(ui.row(lastId)).toBeInViewport()
  await ui.more('Delete')
  await expect(ui.toast).toContainText('Deleted 1 message')

  await ui.button('Deleted messages and audit list').click()
  await ui.button('Look').click()
  await expect(ui.page.getByRole('main')).toContainText('A copy of what was deleted')
  await expect(ui.rows).toHaveText([new RegExp(lastId)])
  expect(await aws.counts('orders')).toEqual({ ready: 59, inFlight: 0 })

  // Nothing leads back to a copy, so leaving it closes it.
  await ui.open('orders')
  await ui.button('Close, and release what is held').click()
  await ui.command('Follow an id')
  await fill(ui.dialog, { 'Business, correlation or message id': lastId })
  await ui.button('Follow').click()
  await expect(ui.dialog).toContainText('It was not seen')
})

test('a dead letter that comes back after a redrive is marked', async ({ ui, aws }) => {
  const { url: QueueUrl } = await aws.createQueueWithDeadLetters('jobs', 'jobs-dlq', 1)
  async function failOnce() {
    const [{ ReceiptHandle }] = (await aws.sqs.receiveMessage({ QueueUrl })).Messages
    await aws.sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 })
    await aws.sqs.receiveMessage({ QueueUrl })
  }
  await aws.send('jobs', ['poison'])
  await failOnce()
  await ui.addConnection('Emulator', 'sqs', awsForm(aws))
  await ui.open('jobs-dlq')
  await ui.peek()
  await expect(ui.rows).toHaveCount(1)
  await ui.tab('Diagnose')
  await ui.button('Run the checks').click()
  await ui.button('Redrive…').click()
  await ui.button('Redrive', ui.dialog).click()
  await ui.button('Start over').waitFor()

  await failOnce()
  await ui.button('Peek for any that died again').click()
  await expect(ui.row('poison')).toContainText('died again')
})
