import { afterAll, beforeAll } from 'vitest'

/** A broker, and an independent client of it, for the enclosing file or `describe`. Both are empty until it runs. */
export function suiteBroker<Broker extends { stop(): unknown }, Client extends { close?(): unknown }>(
  start: () => Promise<Broker>,
  connect?: (broker: Broker) => Client | Promise<Client>,
) {
  const broker = {} as Broker
  const client = {} as Client
  beforeAll(async () => {
    Object.assign(broker, await start())
    Object.assign(client, await connect?.(broker))
  })
  afterAll(async () => {
    await client.close?.()
    await broker.stop?.()
  })
  return { broker, client }
}
