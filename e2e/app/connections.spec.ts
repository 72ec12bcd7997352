import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { manifests } from '../../shared/providers/index.ts'
import { awsForm, fill, runCommand } from './driver.ts'
import { expect, test } from './fixtures.ts'

test('every provider gets a form with all of its fields', async ({ ui }) => {
  await ui.button('New connection').click()
  for (const { id, schema } of manifests) {
    await fill(ui.dialog, { Provider: id })
    const labels = Object.values(schema.shape).map((field) => field.meta().label)
    await expect.poll(() => ui.dialog.locator('label').allTextContents(), id).toEqual(expect.arrayContaining(labels))
  }
})

test('a connection is duplicated, shared without its secret, granted to agents and deleted', async ({
  ui,
  aws,
  home,
}) => {
  const saved = async () => (await runCommand(ui.page, 'connections.list', {})).value.filter(({ builtIn }) => !builtIn)
  const choose = async (item: string) => {
    await ui.button('Connection actions').click()
    await ui.page.getByRole('menuitem', { name: item }).click()
  }
  await aws.createQueue('orders')
  await ui.addConnection('Team', 'sqs', awsForm(aws))

  await choose('Duplicate')
  await expect(ui.dialog.getByLabel('Secret access key')).toHaveAttribute('placeholder', 'Saved')
  await fill(ui.dialog, { Name: 'Mine' })
  await ui.button('Save', ui.dialog).click()
  await expect(ui.page.getByRole('banner')).toContainText('Mine')
  await ui.open('orders')

  await choose('Agent access')
  await fill(ui.dialog, { 'Offer this connection over MCP': true })
  await ui.button('Add grant').click()
  await fill(ui.dialog, { 'Grant 1 permission': 'peek', 'Grant 1 destinations': 'ord*' })
  expect(JSON.parse(await ui.dialog.locator('pre').innerText()).mcpServers.queuelens.args).toEqual(['mcp'])
  await ui.button('Save', ui.dialog).click()
  await expect
    .poll(saved)
    .toMatchObject([
      { agents: { enabled: false } },
      { agents: { enabled: true, grants: [{ permission: 'peek', pattern: 'ord*' }] } },
    ])

  const file = join(home, 'team.json')
  await ui.answerFileDialogs(file)
  await ui.command('Export connections')
  await expect(ui.toast).toContainText('Exported 2 connections')
  expect(readFileSync(file, 'utf8')).not.toContain(aws.settings.secretAccessKey)

  const shared = JSON.parse(readFileSync(file, 'utf8'))
  writeFileSync(
    file,
    JSON.stringify({ ...shared, connections: [{ ...shared.connections[0], name: 'Odd', provider: 'pigeon' }] }),
  )
  await ui.command('Import connections')
  await expect(ui.toast).toContainText('Imported 0 connections; 1 left out')

  await choose('Delete')
  await ui.button('Delete connection').click()
  await expect.poll(saved).toMatchObject([{ name: 'Team' }])
})

test('a wrong queue name says what to do, and a round trip proves each step', async ({ ui, aws }) => {
  await aws.createQueue('orders')
  await ui.addConnection('Emulator', 'sqs', awsForm(aws))
  await ui.openByName('ordres')
  await expect(ui.page.getByRole('main').getByRole('alert')).toContainText('ordres')
  await expect(ui.button('Try again')).toBeVisible()

  await ui.open('orders')
  await ui.command('Test connection')
  await ui.button('Round trip').click()
  await expect(ui.dialog.getByRole('listitem')).toHaveText(Array(4).fill(/passed/))
  await expect.poll(() => aws.counts('orders')).toEqual({ ready: 0, inFlight: 0 })
})
