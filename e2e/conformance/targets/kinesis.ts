import { kinesisClient } from '../../brokers/clients/kinesis.ts'
import { startMoto } from '../../brokers/moto.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import type { Target } from '../target.ts'

export const kinesisTargets: Target[] = [
  {
    name: 'Kinesis stream',
    provider: 'kinesis',
    server: { name: 'moto', kind: 'emulator' },
    traits: ['list', 'named', 'browse', 'positioned', 'publish', 'ordered', 'binary', 'linked'],
    headers: [],
    async start() {
      const moto = await startMoto()
      const client = kinesisClient(moto)
      return {
        port: moto.port,
        settings: (port) => ({ ...moto.settings, endpoint: `http://${LOOPBACK}:${port}` }),
        create: client.create,
        seed: client.send,
        drain: client.bodies,
        names: async () => (await client.sdk.listStreams({ Limit: 1000 })).StreamNames,
        stop: moto.stop,
      }
    },
  },
]
