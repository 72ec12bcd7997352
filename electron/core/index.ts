import { defaultHome } from '../platform/home.ts'
import { systemKeychain } from '../platform/keychain.ts'
import { providerLoaders } from '../providers/index.ts'
import { sandboxConnections, startSandbox } from '../sandbox/index.ts'
import type { Client, ClientOptions, Core } from './api.ts'
import { UNCANCELLED } from './call.ts'
import { createClient } from './client.ts'
import { createServices, type Services, type Surroundings } from './services.ts'

export type CoreOptions = Partial<Surroundings> & Pick<Surroundings, 'workerUrl'>

export function createCore(options: CoreOptions): Core {
  const clients = new Map<Client, ClientOptions>()
  const services = createServices(
    {
      home: defaultHome(),
      keychain: systemKeychain(),
      providers: providerLoaders,
      sandbox: { start: startSandbox, connections: sandboxConnections },
      ...options,
    },
    (event) => {
      for (const { onEvent } of clients.values()) onEvent?.(event)
    },
  )
  let tidying: NodeJS.Timeout | undefined

  return {
    client(clientOptions) {
      if (clientOptions.surface === 'window') {
        services.sandbox.shares = true
        // Later, so that it costs the start nothing. What fails now is tried again on the next connect.
        tidying ??= setTimeout(() => tidyUp(services).catch(() => undefined), 2_000).unref()
      }
      const { run, close } = createClient(services, clientOptions)
      let closed: Promise<void> | undefined
      const client: Client = {
        run,
        close() {
          closed ??= close().finally(() => clients.delete(client))
          return closed
        },
      }
      clients.set(client, clientOptions)
      return client
    },

    async close() {
      clearTimeout(tidying)
      await Promise.all([...clients.keys()].map((client) => client.close()))
      await services.sessions.closeAll()
      await Promise.all([services.sandbox.stop(), services.captures.worker.close()])
      services.store.close()
    },
  }
}

/** Connecting removes what a crash left on a broker. */
async function tidyUp({ connections, sessions, journal }: Services): Promise<void> {
  journal.expire()
  const stranded = sessions.withStrandedResources()
  const affected = connections.all().filter(({ id, kind }) => kind === 'saved' && stranded.has(id))
  await Promise.allSettled(affected.map((connection) => sessions.get(connection, UNCANCELLED)))
}
