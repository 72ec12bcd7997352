import { natsClient } from '../../brokers/clients/nats.ts'
import { startNats } from '../../brokers/nats.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import type { Target, Trait } from '../target.ts'

const streamIn = (name: string) => name.replace(/^\w+:|\/worker$/g, '')

/** Each destination has a stream behind it, whose `worker` stands for the real consumer. */
function target(name: string, traits: Trait[], nameOf: (stream: string) => string): Target {
  return {
    name: `NATS ${name}`,
    provider: 'nats',
    server: { name: 'NATS 2.9', kind: 'real' },
    traits: ['binary', ...traits],
    headers: [
      { name: 'zip', type: 'string', value: '00420' },
      { name: 'hop', type: 'string', value: 'gateway' },
      { name: 'hop', type: 'string', value: 'Müller: billing' },
    ],
    async start() {
      const server = await startNats()
      const client = await natsClient(server)
      return {
        port: server.port,
        settings: (port) => ({ url: `nats://${LOOPBACK}:${port}` }),
        create: async (stream) => nameOf(await client.create(stream)),
        seed: (destination, bodies) => client.send(streamIn(destination), bodies),
        drain: async (destination) =>
          (await client.drain(streamIn(destination), 'worker')).map(({ data }) => Buffer.from(data)),
        // The server counts a released message as awaiting an ack, so the only way to know is to take and release it.
        ready: (destination) => client.drain(streamIn(destination), 'worker', '-NAK').then(({ length }) => length),
        names: client.names,
        async stop() {
          await client.close()
          await server.stop()
        },
      }
    },
  }
}

export const natsTargets = [
  target('subject', ['tap', 'publish', 'ordered', 'linked'], (subject) => subject),
  target(
    'JetStream stream',
    ['list', 'named', 'browse', 'positioned', 'publish', 'purge', 'ordered', 'linked'],
    (stream) => `stream:${stream}`,
  ),
  target(
    'JetStream consumer',
    ['list', 'named', 'browse', 'receive', 'visibility'],
    (stream) => `consumer:${stream}/worker`,
  ),
]
