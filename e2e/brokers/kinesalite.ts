import { once } from 'node:events'
import kinesalite from 'kinesalite'
import { awsEmulatorAt } from './aws-settings.ts'
import { LOOPBACK, listen } from './process.ts'

/** A Kinesis emulator that closes a shard when it is split, as the service does. */
export async function startKinesalite() {
  const server = kinesalite({ createStreamMs: 0, updateStreamMs: 0, shardLimit: 1000 })
  const port = await listen(server)
  return {
    ...awsEmulatorAt(`http://${LOOPBACK}:${port}`),
    async stop() {
      server.closeAllConnections()
      server.close(() => undefined)
      await once(server, 'close')
    },
  }
}
