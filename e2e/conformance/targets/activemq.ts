import { startActiveMq } from '../../brokers/activemq.ts'
import { activeMqClient } from '../../brokers/clients/activemq.ts'
import type { Fixture, Target, Trait } from '../target.ts'

type Client = Awaited<ReturnType<typeof activeMqClient>>

function target(
  name: string,
  traits: Trait[],
  members: (client: Client) => Pick<Fixture, 'create' | 'drain'> & Partial<Fixture>,
): Target {
  return {
    name: `ActiveMQ ${name}`,
    provider: 'activemq',
    server: { name: 'ActiveMQ Classic 6.3', kind: 'real' },
    traits: ['list', 'named', 'publish', 'ordered', 'binary', 'linked', ...traits],
    headers: [
      { name: 'zip', type: 'string', value: '00420' },
      { name: 'error', type: 'string', value: `Müller: C:\\new\n${'trace '.repeat(400)}end` },
    ],
    async start() {
      const broker = await startActiveMq()
      const client = await activeMqClient(broker)
      return {
        port: broker.port,
        settings: (port) => ({ ...broker.settings, url: broker.stompUrl.replace(`:${broker.port}`, `:${port}`) }),
        seed: client.send,
        names: client.names,
        async stop() {
          client.close()
          await broker.stop()
        },
        ...members(client),
      }
    },
  }
}

const queue = target('queue', ['browse', 'receive', 'purge', 'dead-letter'], (client) => {
  const create = (name: string) => client.createQueue(name).then(() => name)
  return {
    create,
    createWithDeadLetters: async (name) => ({ name: await create(name), deadLetters: 'ActiveMQ.DLQ' }),
    drain: async (name) => (await client.drain(name)).map(({ body }) => body),
    ready: async (name) => (await client.counts(name)).ready,
  }
})

/** The broker copies what a virtual topic gets into a queue, which stands for the real subscriber. */
const subscriberOf = (topic: string) => `Consumer.real.${topic.replace('/topic/', '')}`

const topic = target('topic', ['tap'], (client) => ({
  async create(name) {
    await client.createTopic(`VirtualTopic.${name}`)
    await client.createQueue(subscriberOf(`VirtualTopic.${name}`))
    return `/topic/VirtualTopic.${name}`
  },
  drain: async (name) => (await client.drain(subscriberOf(name))).map(({ body }) => body),
}))

export const activeMqTargets = [queue, topic]
