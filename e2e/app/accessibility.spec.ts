import { AxeBuilder } from '@axe-core/playwright'
import { fill } from './driver.ts'
import { expect, test } from './fixtures.ts'
import { REGISTRATIONS } from './main-job.ts'

test('no screen has a serious accessibility finding, in light or dark', async ({ ui }) => {
  const { page } = ui
  async function check(screen: string) {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme })
      // Legacy mode stays in this page, since the app refuses to open another.
      const axe = new AxeBuilder({ page }).setLegacyMode()
      // Only colours differ in the dark.
      const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
      const serious = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))
      expect.soft(serious, `${screen}, ${colorScheme}`).toEqual([])
    }
  }

  await check('welcome')
  await ui.selectConnection('sandbox')
  await ui.open(REGISTRATIONS)
  await ui.receive({ 'Most messages': 12, 'Visibility timeout (seconds)': 600 })
  await ui.row('invalid').click()
  await ui.button('Time histogram').click()
  await ui.editor('Trigger input').waitFor()
  await check('messages')
  await ui.tab('Delivery')
  await ui.button('More actions').click()
  await check('delivery')
  await page.keyboard.press('Escape')

  await ui.tab('Details')
  await page.getByRole('region', { name: 'Route diagram' }).waitFor()
  await check('details')
  await ui.tab('Watch')
  await check('watch')
  await ui.tab('Diagnose')
  await fill(page.getByRole('main'), { 'Business key': 'json.registrationId' })
  await ui.button('Run the checks').click()
  await page.getByRole('region', { name: 'Findings' }).waitFor()
  await ui.command('Purge')
  await ui.button('Confirm').waitFor()
  await check('diagnosis')
  await ui.button('Cancel').click()

  await page.keyboard.press('Control+K')
  await ui.dialog.getByRole('option').first().waitFor()
  await check('palette')
  await page.keyboard.press('Escape')
  for (const label of [
    'New connection',
    'Send a message',
    'Redrive dead letters',
    'Agent access',
    'Deleted messages',
  ]) {
    await ui.command(label)
    await ui.button('Close', ui.dialog).waitFor()
    await check(label.split(' ')[0].toLowerCase())
    await ui.closeDialog()
  }
})
