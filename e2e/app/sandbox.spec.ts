import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fill, runCommand } from './driver.ts'
import { expect, test } from './fixtures.ts'
import { mainJobOnSandbox, REGISTRATIONS, sandboxClient } from './main-job.ts'

async function openSandbox(ui) {
  await ui.selectConnection('sandbox')
  await ui.open(REGISTRATIONS)
  const client = await sandboxClient(ui)
  return { ...client, registrations: () => client.counts(REGISTRATIONS) }
}

test('the main job on the sandbox, and its undo', async ({ ui }) => {
  await mainJobOnSandbox(ui)

  const client = await sandboxClient(ui)
  await ui.button('Deleted messages and audit list').click()
  await ui.button('Restore').click()
  await expect(ui.dialog.getByText('restored', { exact: true })).toBeVisible()
  expect(await client.counts(REGISTRATIONS)).toEqual({ ready: 12, inFlight: 0 })
  await ui.tab('Audit list')
  await expect(ui.dialog.getByRole('row').filter({ hasText: 'leases.settle' })).toContainText('window')
})

test('the keyboard alone receives, releases and acknowledges', async ({ ui }) => {
  const { keyboard } = ui.page
  const sandbox = await openSandbox(ui)
  await keyboard.press('Control+Shift+R')
  await expect(ui.row('held')).toHaveCount(10)

  await ui.table.focus()
  await keyboard.press('ArrowDown')
  await keyboard.press('Shift+ArrowDown')
  await expect(ui.page.getByText('2 selected')).toBeVisible()
  await keyboard.press('Control+Enter')
  await expect(ui.row('acknowledged')).toHaveCount(2)

  await keyboard.press('Control+A')
  await expect(ui.page.getByText('10 selected')).toBeVisible()
  await keyboard.press('Control+L')
  await expect(ui.row('released')).toHaveCount(8)
  expect(await sandbox.registrations()).toEqual({ ready: 10, inFlight: 0 })
})

test('a reload releases what the page held', async ({ ui }) => {
  const sandbox = await openSandbox(ui)
  await ui.receive({ 'Visibility timeout (seconds)': 3_600 })
  await expect.poll(sandbox.registrations).toEqual({ ready: 2, inFlight: 10 })
  await ui.page.reload()
  await expect.poll(sandbox.registrations).toEqual({ ready: 12, inFlight: 0 })
})

test('a second start while the first is quitting raises no error', async ({ ui }) => {
  const closed = ui.app.waitForEvent('close')
  const handled = await ui.app.evaluate(({ app, BrowserWindow }) => {
    app.removeAllListeners('window-all-closed').on('window-all-closed', () => undefined)
    BrowserWindow.getAllWindows()[0].destroy()
    setTimeout(() => app.quit(), 100)
    return app.emit('second-instance')
  })
  expect(handled).toBe(true)
  await closed
})

test('a peeked row is deleted, and a purge asks for the name', async ({ ui }) => {
  const sandbox = await openSandbox(ui)
  await ui.peek()
  await ui.row('r-1005').click()
  await ui.more('Delete')
  await expect(ui.row('r-1005')).toContainText('removed')
  expect(await sandbox.registrations()).toEqual({ ready: 11, inFlight: 0 })

  await ui.command('Purge')
  const name = ui.page.getByLabel(`Type ${REGISTRATIONS} to confirm`)
  await name.fill('hack-it-up')
  await expect(ui.button('Confirm')).toBeDisabled()
  await name.fill(REGISTRATIONS)
  await ui.confirm()
  await expect.poll(sandbox.registrations).toEqual({ ready: 0, inFlight: 0 })
})

test('messages are sorted, validated, compared, exported and imported', async ({ ui, home }) => {
  const sandbox = await openSandbox(ui)
  await ui.peek()
  await expect(ui.count).toHaveText('12 messages')

  await ui.button('Pinned columns').click()
  await ui.page.getByLabel('Path to pin').fill('json.registrationId')
  await ui.page.keyboard.press('Enter')
  await ui.page.keyboard.press('Escape')
  await ui.button('registrationId', ui.table).click()
  await ui.button('registrationId', ui.table).click()
  await expect(ui.rows.first()).toContainText('r-1011')

  await ui.button('Only invalid messages').click()
  await expect(ui.count).toHaveText('1 of 12 messages')
  await ui.tab('Body')
  await expect(ui.inspector).toContainText('json.attendee.email')
  await expect(ui.inspector.locator('.squiggly-error')).toBeVisible()
  await ui.button('Only invalid messages').click()

  await ui.filter('json.registrationId = "r-1001" or json.registrationId = "r-1002"')
  await expect(ui.count).toHaveText('2 of 12 messages')
  await ui.button('Select all').click()
  await ui.more('Compare two messages')
  // A standard queue delivers in any order, so either may be on the left.
  for (const id of ['r-1001', 'r-1002']) await expect(ui.editor('Differences').filter({ hasText: id })).toHaveCount(1)
  await ui.closeDialog()

  const file = join(home, 'two.ndjson')
  await ui.answerFileDialogs(file)
  await ui.more('Export')
  await ui.button('Export…', ui.dialog).click()
  await expect(ui.toast).toContainText('Exported 2 messages')
  expect(readFileSync(file, 'utf8')).toContain('r-1002')

  await ui.command('Import from a file')
  await ui.button('Import', ui.dialog).click()
  await expect.poll(sandbox.registrations).toEqual({ ready: 14, inFlight: 0 })
})

test('a watch posts to a handler, acknowledges only its 2xx, and can start with the app', async ({ launch }) => {
  const handler = createServer(async (request, response) => {
    response.statusCode = (await text(request)).includes('not-an-email') ? 422 : 200
    response.end()
  })
  await once(handler.listen(0, '127.0.0.1'), 'listening')
  const ui = await launch()
  const sandbox = await openSandbox(ui)
  await ui.tab('Watch')
  const form = ui.page.getByRole('main')
  await fill(form, { 'Schedule (six fields, seconds first)': '* * * * * * *' })
  await expect(form.getByRole('alert')).toContainText(/seven|7/i)
  await fill(form, {
    'Poll continuously': true,
    'POST to a local handler': `http://127.0.0.1:${handler.address().port}/`,
    'Without a 2xx': 'hold',
  })
  await ui.button('Start watching').click()
  await expect.poll(sandbox.registrations).toEqual({ ready: 0, inFlight: 1 })
  await expect(form.getByRole('table', { name: 'Ticks' })).toContainText('422')

  await ui.button('Save…').click()
  await fill(form, { 'Start with the app': true })
  await ui.button('Save').click()
  await expect(ui.toast).toContainText('Saved')
  await ui.command('Saved watches')
  await expect(ui.dialog).toContainText('a 2xx deletes it, or else hold it')
  const second = { connection: 'sandbox', destination: REGISTRATIONS, name: 'zero', outcome: 'ack', startWithApp: true }
  await runCommand(ui.page, 'watches.save', second)
  await ui.closeWindow()

  const again = await launch()
  await expect(again.toast).toContainText('zero is not started')
  await again.selectConnection('sandbox')
  const restarted = await sandboxClient(again)
  await expect.poll(() => restarted.counts(REGISTRATIONS)).toEqual({ ready: 0, inFlight: 1 })
  handler.close()
})

test('the privacy switch leaves no content in the page', async ({ ui }) => {
  await openSandbox(ui)
  await ui.peek()
  await ui.row('r-1001').click()
  const template = '{{input.json.attendee.email}} {{input.json.schemaVersion.major}}'
  await ui.page.getByLabel('Template', { exact: true }).fill(template)
  await expect(ui.page.getByLabel('Rendered template')).toContainText('@example.com')
  await expect(ui.inspector).toContainText('is 1, so nothing')

  await ui.page.keyboard.press('Control+Shift+M')
  for (const tab of ['Input', 'Body', 'Headers', 'Delivery']) {
    await ui.tab(tab)
    expect(await ui.page.content()).not.toMatch(/example\.com|signup-form|r-10\d\d|is 1, so/)
  }
  await ui.button('Hide message content').click()
  await expect(ui.rows.first()).toContainText('r-10')
})

test('the panes keep their sizes across a restart, and the native menu follows the page', async ({ launch }) => {
  const sidebarWidth = async ({ page }) => Math.round((await page.getByRole('navigation').boundingBox()).width)
  const ui = await launch()
  const canPeek = () => ui.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('peek').enabled)
  await expect.poll(canPeek).toBe(false)
  await openSandbox(ui)
  await expect.poll(canPeek).toBe(true)
  await ui.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('peek').click())
  await expect(ui.count).toHaveText('12 messages')

  const before = await sidebarWidth(ui)
  await ui.page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight')
  await expect.poll(() => sidebarWidth(ui)).toBeGreaterThan(before)
  const resized = await sidebarWidth(ui)
  await ui.closeWindow()

  const again = await launch()
  await expect.poll(() => sidebarWidth(again)).toBe(resized)
})
