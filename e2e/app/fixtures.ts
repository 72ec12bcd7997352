import { test as base, expect } from '@playwright/test'
import { awsClient } from '../brokers/clients/aws.ts'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { startFauxqs } from '../brokers/fauxqs.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { type AppWindow, launchWindow } from './launch.ts'

type Emulator = Awaited<ReturnType<typeof startFauxqs>> & ReturnType<typeof awsClient>
type Rabbit = Awaited<ReturnType<typeof startRabbitMq>>

interface TestFixtures {
  home: string
  /** Starts the app on this test's home, as often as the test needs. */
  launch: (env?: Record<string, string>) => Promise<AppWindow>
  ui: AppWindow
  /** Starts a server that is stopped when the test ends. */
  serve: <Server extends { stop(): Promise<unknown> }>(start: () => Promise<Server>) => Promise<Server>
  aws: Emulator
  amqp: Awaited<ReturnType<typeof rabbitMqClient>>
}

// Playwright reads a fixture's dependencies from its first parameter, which must be a pattern even when empty.
// biome-ignore-start lint/correctness/noEmptyPattern: see above
export const test = base.extend<TestFixtures, { rabbit: Rabbit }>({
  async home({}, use) {
    const folder = tempFolder('window')
    await use(folder.path)
    folder.remove()
  },

  async launch({ home }, use, info) {
    const launched: AppWindow[] = []
    await use(async (env) => {
      const ui = await launchWindow(home, env)
      launched.push(ui)
      return ui
    })
    for (const ui of launched.filter(({ page }) => !page.isClosed())) {
      if (info.status !== info.expectedStatus) await ui.page.screenshot({ path: info.outputPath('failure.png') })
      await ui.closeWindow()
    }
    expect(launched.flatMap(({ pageErrors }) => pageErrors)).toEqual([])
  },

  ui: async ({ launch }, use) => use(await launch()),

  async serve({}, use, info) {
    const servers = []
    await use(async (start) => {
      // The first run may download the server.
      info.setTimeout(600_000)
      const server = await start()
      servers.push(server)
      return server
    })
    for (const server of servers) await server.stop()
  },

  async aws({}, use) {
    const emulator = await startFauxqs()
    const client = awsClient(emulator)
    await use({ ...emulator, ...client })
    client.close()
    await emulator.stop()
  },

  rabbit: [
    async ({}, use) => {
      const broker = await startRabbitMq()
      await use(broker)
      await broker.stop()
    },
    { scope: 'worker', timeout: 600_000 },
  ],

  async amqp({ rabbit }, use) {
    const client = await rabbitMqClient(rabbit)
    await use(client)
    await client.close()
  },
})
// biome-ignore-end lint/correctness/noEmptyPattern: see above

export const rabbitForm = (rabbit: Rabbit) => ({ URL: rabbit.amqpUrl, 'Management URL': rabbit.managementUrl })

export { expect }
