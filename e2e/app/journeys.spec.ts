import { join } from 'node:path'
import { root } from '../../scripts/processes.ts'
import { fill } from './driver.ts'
import { expect, test } from './fixtures.ts'
import { REGISTRATIONS, sandboxClient } from './main-job.ts'

// Each test is one of the guides in docs/guides, and `npm run screenshots` takes their pictures from it.

async function picture({ page, toast }, name: string) {
  if (!process.env.QUEUELENS_SCREENSHOTS) return
  await toast.waitFor({ state: 'hidden' })
  await expect(page.locator('.loading')).toHaveCount(0)
  await page.mouse.move(0, 719)
  await page.screenshot({ path: join(root, 'docs/images', `${name}.png`), animations: 'disabled' })
}

async function peekAtRegistrations(ui, count = 12) {
  await ui.open(REGISTRATIONS)
  await ui.peek()
  await expect(ui.count).toHaveText(`${count} messages`)
}

test('a developer finds why a template field is missing', async ({ ui }) => {
  await ui.selectConnection('sandbox')
  await peekAtRegistrations(ui)
  await ui.row('r-1002').click()
  const pane = ui.page.getByRole('region', { name: 'Template pane' })
  const template = pane.getByLabel('Template', { exact: true })

  await template.fill('{{input.body.attendee.email}}')
  await expect(pane.getByRole('status')).toContainText('is a string that holds JSON')
  await picture(ui, 'template-miss')

  await template.fill('{{input.json.att')
  await pane.getByRole('option', { name: /attendee\.email/ }).click()
  await template.pressSequentially('}}')
  await expect(pane.getByLabel('Rendered template')).toHaveText('attendee2@example.com')
  await ui.editor('Trigger input').getByText('"eventId"', { exact: true }).click()
  await ui.button('Copy path').click()
  await expect.poll(ui.clipboard).toBe('{{input.json.eventId}}')
  await picture(ui, 'main')
  await ui.page.emulateMedia({ colorScheme: 'dark' })
  await expect(ui.inspector.locator('.monaco-editor')).toHaveClass(/vs-dark/)
  await picture(ui, 'main-dark')
  await ui.page.emulateMedia({ colorScheme: 'light' })

  const shape = ui.page.getByLabel('Shape', { exact: true })
  await shape.selectOption({ label: await shape.getByRole('option', { name: /Lambda/ }).innerText() })
  await expect(ui.editor('Trigger input')).toContainText('"Records"')
  await template.fill('{{input.Records[0].body}}')
  await expect(pane.getByLabel('Rendered template')).toContainText('"registrationId":"r-1002"')
  await pane.locator('summary').click()
  await expect(pane.getByRole('list', { name: 'What a handler does' })).toContainText('JSON')
  await picture(ui, 'template-shape')
})

test('QA replays 50 registrations with one field changed', async ({ ui }) => {
  const registration = (number: number, eventId: string) =>
    `{"registrationId":"r-${2000 + number}","eventId":"${eventId}","schemaVersion":1,"createdAt":"2026-01-05T09:30:00Z","attendee":{"email":"tester${number}@example.com"},"fee":19.90}`
  const fifty = (eventId: string) => Array.from({ length: 50 }, (_, index) => registration(index, eventId))
  await ui.selectConnection('sandbox')
  const sandbox = await sandboxClient(ui)
  await sandbox.send(REGISTRATIONS, fifty('spring-26'))
  await sandbox.createQueue('qa-registrations')
  await ui.button('Refresh destinations').click()

  await peekAtRegistrations(ui, 62)
  await ui.filter('json.eventId = "spring-26"')
  await expect(ui.count).toHaveText('50 of 62 messages')
  await ui.button('Select all').click()
  await expect(ui.page.getByText('50 selected')).toBeVisible()
  await expect(ui.editor('Trigger input')).toContainText('spring-26')
  await picture(ui, 'replay-select')

  await ui.button('Replay…').click()
  await fill(ui.dialog, { 'Target destination': 'qa-registrations' })
  await ui.button('Set a field').click()
  await fill(ui.dialog, { 'Field 1 path': 'json.eventId', 'Field 1 value': 'autumn-26' })
  await ui.button('Preview the change').click()
  await expect(ui.editor('Preview of the change').last()).toContainText('autumn-26')
  await ui.dialog.locator('.char-insert').first().waitFor()
  await picture(ui, 'replay-preview')

  await ui.button('Replay', ui.dialog).click()
  await expect(ui.button('Start over')).toBeVisible()
  const arrived = await sandbox.drain('qa-registrations')
  expect(arrived.map(({ Body }) => Body).sort()).toEqual(fifty('autumn-26').sort())
  expect(await sandbox.counts(REGISTRATIONS)).toEqual({ ready: 62, inFlight: 0 })
})

test('support finds why a registration was handled twice, and redrives one event', async ({ ui }) => {
  await ui.selectConnection('sandbox')
  const sandbox = await sandboxClient(ui)
  await peekAtRegistrations(ui)
  await ui.tab('Diagnose')
  await fill(ui.page.getByRole('main'), { 'Business key': 'json.registrationId' })
  await ui.button('Run the checks').click()
  await expect(ui.page.getByRole('region', { name: 'Findings' })).toContainText('r-1003')
  await picture(ui, 'duplicate-diagnosis')
  await ui.button('Copy the report').click()
  await expect.poll(ui.clipboard).toContain('r-1003')
  expect(await ui.clipboard()).not.toContain('@example.com')

  await ui.command('Follow an id')
  await fill(ui.dialog, { 'Business, correlation or message id': 'r-1003' })
  await ui.button('Follow').click()
  await expect(ui.dialog.getByRole('list', { name: 'Timeline' }).getByRole('listitem')).toHaveCount(2)
  await picture(ui, 'duplicate-timeline')
  await ui.closeDialog()

  await ui.button(/Dead letters go to/).click()
  await ui.peek()
  await expect(ui.count).toHaveText('3 messages')
  await ui.filter('json.eventId = "hack-26"')
  await expect(ui.count).toHaveText('2 of 3 messages')
  await ui.button('Select all').click()
  await ui.more('Redrive')
  await ui.button('Redrive', ui.dialog).click()
  await expect(ui.button('Peek for any that died again')).toBeVisible()
  await picture(ui, 'redrive')

  await ui.button('Peek for any that died again').click()
  await expect(ui.count).toHaveText('0 of 1 message')
  await expect.poll(() => sandbox.counts(`${REGISTRATIONS}-dlq`)).toEqual({ ready: 1, inFlight: 0 })
  const back = (await sandbox.drain(REGISTRATIONS)).map(({ Body }) => JSON.parse(Body).registrationId)
  expect(back).toEqual(expect.arrayContaining(['r-1021', 'r-1022']))
  expect(back).toHaveLength(14)
})
