import { awsForm, fill } from './driver.ts'
import { expect, test } from './fixtures.ts'

// A slip of the hand, or a change of mind, must never act on something other than what the window shows.

const drained = async (aws, queue: string) => (await aws.drain(queue)).map(({ Body }) => Body).sort()

async function openOrders(ui, aws, bodies: string[], fields = {}) {
  await aws.createQueue('orders')
  await aws.send('orders', bodies)
  await ui.addConnection('Emulator', 'sqs', { ...awsForm(aws), ...fields })
  await ui.open('orders')
}

/** The second half of a double click, however long the first took. */
async function clickAgain({ page }, button) {
  await button.hover()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
}

test('a double click or a held Enter sends once, and skips no preview', async ({ ui, aws }) => {
  const send = ui.button('Send', ui.dialog)
  await openOrders(ui, aws, [])
  await ui.button('Send…').click()
  await ui.typeInEditor('Body to send', '{"n":1}')
  await send.click()
  await expect(ui.dialog).toContainText('Sent at')
  await clickAgain(ui, send)
  await expect(send).toBeEnabled()

  await ui.typeInEditor('Body to send', '{"n":2}')
  await ui.dialog.getByLabel('Group ID').focus()
  await ui.page.keyboard.down('Enter')
  await expect(send).toBeEnabled()
  await ui.page.keyboard.down('Enter')
  await ui.page.keyboard.up('Enter')
  await ui.closeDialog()

  await ui.peek()
  await ui.row('"n":1').first().click()
  await ui.button('Replay…').click()
  await ui.button('Set a field').click()
  await fill(ui.dialog, { 'Field 1 path': 'json.n', 'Field 1 value': '3' })
  await ui.button('Preview the change').click()
  await expect(ui.button('Replay', ui.dialog)).toBeEnabled()
  await clickAgain(ui, ui.button('Replay', ui.dialog))
  await ui.closeDialog()
  expect(await drained(aws, 'orders')).toEqual(['{"n":1}', '{"n":2}'])
})

test('a question is withdrawn when what it asks about changes', async ({ ui, aws }) => {
  await openOrders(ui, aws, ['first', 'second'], { Environment: 'production', 'Read-only': false })
  await ui.receive()
  await ui.row('first').click()
  await ui.button('Acknowledge').click()
  await ui.button('Confirm').waitFor()
  await ui.row('second').click()
  await expect(ui.button('Confirm')).toBeHidden()
  await ui.button('Acknowledge').click()
  await ui.confirm()
  await expect(ui.row('acknowledged')).toHaveText([/second/])
  await ui.button('Release all 1 held').click()

  await ui.button('Send…').click()
  await ui.typeInEditor('Body to send', 'mistaken')
  await ui.button('Send', ui.dialog).click()
  await ui.button('Confirm').waitFor()
  await ui.typeInEditor('Body to send', 'meant')
  await expect(ui.button('Confirm')).toBeHidden()
  await ui.button('Send', ui.dialog).click()
  await ui.confirm()
  await expect(ui.dialog).toContainText('Sent at')
  expect(await drained(aws, 'orders')).toEqual(['first', 'meant'])
})

test('a redrive to another connection needs a destination there', async ({ ui, aws }) => {
  await openOrders(ui, aws, ['dead'])
  await ui.addConnection('Other', 'sqs', awsForm(aws))
  await ui.selectConnection('Emulator')
  await ui.command('Redrive dead letters')
  const missing = ui.dialog.getByLabel('Target destination').and(ui.page.locator(':invalid'))
  await ui.button('Dry run').waitFor()
  await expect(missing).toHaveCount(0)
  await fill(ui.dialog, { 'Target connection': 'Other' })
  await expect(missing).toHaveCount(1)
})

test('a refusal offers to lift the connection that refused, whichever is selected', async ({ ui, aws }) => {
  await openOrders(ui, aws, ['deleted'])
  await ui.receive()
  await ui.row('deleted').click()
  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  await ui.command('Edit connection')
  await fill(ui.dialog, { 'Read-only': true })
  await ui.button('Save', ui.dialog).click()
  await ui.addConnection('Live', 'sqs', { ...awsForm(aws), Environment: 'production' })

  await ui.button('Deleted messages and audit list').click()
  await ui.button('Restore').click()
  await expect(ui.dialog).toContainText('Lifting read-only mode on Emulator')
  await ui.button('Lift for 15 minutes', ui.dialog).click()
  await expect(ui.dialog.getByText('restored', { exact: true })).toBeVisible()
  await ui.closeDialog()
  await expect(ui.button('Read-only', ui.page.getByRole('banner'))).toBeVisible()
})

test('a message found by following an id is shown under its own environment', async ({ ui, aws }) => {
  await openOrders(ui, aws, ['{"id":"o-1"}'], { Environment: 'production' })
  await ui.command('Follow an id')
  await ui.button('Also peek at…').click()
  await fill(ui.dialog, { 'Place 1 destination': 'orders', 'Business, correlation or message id': 'o-1' })
  await ui.button('Follow').click()
  await ui.button('Show').click()
  await expect(ui.rows).toHaveText([/o-1/])
  await expect(ui.page.getByRole('banner')).toContainText(/Emulator\s*production/)
})

test('pasted line endings are sent as they are, and undo brings back the same ones', async ({ ui, aws }) => {
  const pasted = 'a\r\nb\nc\rd\r\n'
  await openOrders(ui, aws, [])
  await ui.button('Send…').click()
  await ui.editor('Body to send').click()
  await ui.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), pasted)
  await ui.page.keyboard.press('Control+V')
  await expect(ui.editor('Body to send')).toHaveText('abcd')
  for (const key of ['Control+A', 'Delete', 'Control+Z']) await ui.page.keyboard.press(key)
  await expect(ui.editor('Body to send')).toHaveText('abcd')
  await ui.button('Send', ui.dialog).click()
  await expect(ui.dialog).toContainText('Sent at')
  expect(await drained(aws, 'orders')).toEqual([pasted])
})
