import { expect } from '@playwright/test'
import { Store } from '../../electron/platform/store.ts'
import { awsClient } from '../brokers/clients/aws.ts'
import { type Driver, runCommand } from './driver.ts'

export interface Queue {
  name: string
  /** The label of the receive option that sets how long a message is held. */
  timer: string
  /** As an independent client sees it. */
  counts(): Promise<{ ready: number; inFlight: number }>
}

const LAPSE_SECONDS = 4

/** Browse, peek, receive, let the timeout lapse, receive again and acknowledge, confirming each step on the broker. */
export async function mainJob(ui: Driver, queue: Queue, depth: number) {
  const untouched = { ready: depth, inFlight: 0 }
  const oneHeld = { ready: depth - 1, inFlight: 1 }
  await ui.open(queue.name)
  await expect.poll(queue.counts).toEqual(untouched)

  await ui.peek()
  await expect(ui.count).toHaveText(`${depth} messages`)
  await expect(ui.editor('Trigger input')).toContainText(`"destination": "${queue.name}"`)
  await expect.poll(queue.counts).toEqual(untouched)

  await ui.receive({ 'Most messages': 1, [queue.timer]: LAPSE_SECONDS })
  await expect(ui.row(/held 0:0\d/)).toHaveCount(1)
  await expect(ui.row('timed out')).toHaveCount(1)
  await expect.poll(queue.counts).toEqual(untouched)
  await ui.row('timed out').click()
  await expect(ui.button('Replay…')).toBeVisible()
  await expect(ui.button('Acknowledge')).toBeHidden()

  await ui.receive({ 'Most messages': 1, [queue.timer]: 300 })
  await ui.row(/held \d:\d\d/).click()
  await expect.poll(queue.counts).toEqual(oneHeld)
  await ui.tab('Delivery')
  await expect(ui.page.getByTestId('handle')).toHaveText('••••')
  await ui.button('Reveal the handle').click()
  await expect(ui.page.getByTestId('handle')).not.toHaveText('••••')

  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  await expect.poll(queue.counts).toEqual({ ready: depth - 1, inFlight: 0 })
}

export const REGISTRATIONS = 'hack-it-up-registrations'

/** The bare SDK on the sandbox that this window has started, found where the CLI would find it. */
export async function sandboxClient({ page }: Driver) {
  await page.getByRole('listbox', { name: 'Destinations' }).getByRole('option').first().waitFor()
  const store = new Store((await runCommand(page, 'app.status', {})).value.home)
  const [[, sandbox]] = store.documents<{ endpoint: string }>('sandbox').all()
  store.close()
  return awsClient(sandbox)
}

export async function mainJobOnSandbox(ui: Driver) {
  await ui.button(/Try the sandbox/).click()
  const client = await sandboxClient(ui)
  const counts = () => client.counts(REGISTRATIONS)
  await mainJob(ui, { name: REGISTRATIONS, timer: 'Visibility timeout (seconds)', counts }, (await counts()).ready)
  client.close()
}
