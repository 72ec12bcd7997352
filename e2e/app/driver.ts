import { expect, type Locator, type Page } from '@playwright/test'

/** Form values by label. */
type Fields = Record<string, string | number | boolean>

/** Opens a folded section where a field lies in one. */
export async function fill(form: Locator, fields: Fields) {
  for (const [label, value] of Object.entries(fields)) {
    const control = form.getByLabel(label, { exact: true })
    await control.waitFor({ state: 'attached' })
    if (await control.isHidden())
      await form
        .locator('details', { has: form.page().getByLabel(label) })
        .locator('summary')
        .click()
    if (typeof value === 'boolean') await control.setChecked(value)
    else if (await control.evaluate((element) => element.tagName === 'SELECT')) await control.selectOption(`${value}`)
    else await control.fill(String(value))
  }
}

/** What a user does in the window, through nothing but its visible controls. */
export function drive(page: Page) {
  const dialog = page.locator('dialog[open]')
  const table = page.getByTestId('message-scroller')
  const rows = table.getByRole('rowgroup').getByRole('row')
  const inspector = page.getByRole('region', { name: 'Inspector' })
  const button = (name: string | RegExp, within: Locator | Page = page) =>
    within.getByRole('button', { name, exact: true })
  const tab = (name: string) => page.getByRole('tab', { name: new RegExp(`^${name}\\s?\\d*$`) }).click()

  async function command(label: string) {
    await page.keyboard.press('ControlOrMeta+K')
    await dialog.getByRole('combobox').fill(label)
    await dialog.getByRole('option').filter({ hasText: label }).first().click()
  }

  /** Peek, Receive or Tail, with the options of its drop-down. */
  async function read(verb: string, options?: Fields) {
    if (!options) return button(verb).click()
    await button(`${verb} options`).click()
    const form = page.getByRole('dialog', { name: `${verb} options` })
    await fill(form, options)
    await button(verb, form).click()
  }

  /** The lines that an editor has drawn, joined as they wrap. */
  const editor = (label: string) => page.getByRole('figure', { name: label, exact: true }).locator('.view-lines')

  async function typeInEditor(label: string, text: string) {
    await editor(label).click()
    await page.keyboard.press('ControlOrMeta+A')
    await page.keyboard.insertText(text)
  }

  return {
    page,
    dialog,
    table,
    rows,
    inspector,
    button,
    tab,
    command,
    editor,
    typeInEditor,
    live: page.getByText('live', { exact: true }),
    count: page.getByTestId('message-count'),
    toast: page.locator('.toast'),
    row: (text: string | RegExp) => rows.filter({ hasText: text }),
    peek: (options?: Fields) => read('Peek', options),
    receive: (options?: Fields) => read('Receive', options),
    tail: (options?: Fields) => read('Tail', options),
    acceptRisk: () => button('Accept the risk').click(),
    confirm: () => button('Confirm').click(),
    closeDialog: () => button('Close', dialog).click(),

    selectConnection: (name: string) =>
      page.getByRole('list', { name: 'Connections' }).getByText(name, { exact: true }).click(),

    async addConnection(name: string, provider: string, fields: Fields) {
      await button('New connection').click()
      await fill(dialog, { Name: name, Provider: provider, ...fields })
      await button('Save', dialog).click()
      await expect(dialog).toBeHidden()
    },

    /** Finds a destination in the broker's list and chooses it. */
    async open(name: string) {
      const search = page.getByLabel('Find or open by name')
      await search.fill(name)
      await page.getByRole('listbox', { name: 'Destinations' }).getByText(name, { exact: true }).click()
      await search.clear()
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
      await page.getByRole('tab', { name: 'Details' }).waitFor()
    },

    async openByName(name: string) {
      await page.getByLabel('Find or open by name').fill(name)
      await page.keyboard.press('Enter')
    },

    async filter(where: string) {
      await page.getByLabel('Filter', { exact: true }).fill(where)
      await page.keyboard.press('Enter')
    },

    async more(item: string) {
      await button('More actions').click()
      await page.getByRole('menuitem', { name: item }).click()
    },

    async send(body: string, fields: Fields = {}) {
      await button('Send…').click()
      await typeInEditor('Body to send', body)
      await fill(dialog, fields)
      await button('Send', dialog).click()
      await expect(dialog).toContainText('Sent at')
      await button('Close', dialog).click()
    },
  }
}

export type Driver = ReturnType<typeof drive>

/** The form values that reach an AWS emulator. */
export function awsForm({ settings }: { settings: Record<string, string> }) {
  return {
    Region: settings.region,
    'Access key ID': settings.accessKeyId,
    'Secret access key': settings.secretAccessKey,
    'Custom endpoint': settings.endpoint,
  }
}

/** Sends a command as the page itself would, past every control. */
export function runCommand(page: Page, name: string, input: object) {
  return page.evaluate((request) => window.queuelens.request('command.run', request), { id: -1, name, input })
}
