import { setTimeout as sleep } from 'node:timers/promises'
import { rabbitMqClient } from '../../brokers/clients/rabbitmq.ts'
import { startRabbitMq } from '../../brokers/rabbitmq.ts'
import type { Fixture, Target, Trait } from '../target.ts'

type Client = Awaited<ReturnType<typeof rabbitMqClient>>

/** The types that AMQP 0-9-1, AMQP 1.0 and JMS all have. */
export const commonTypes: Target['headers'] = [
  { name: 'weight', type: 'double', value: '2.0' },
  { name: 'ratio', type: 'float', value: '0.1' },
  { name: 'attempt', type: 'int64', value: '3' },
  { name: 'big', type: 'int64', value: '9007199254740993' },
  { name: 'small', type: 'int8', value: '-5' },
  { name: 'urgent', type: 'boolean', value: true },
  { name: 'zip', type: 'string', value: '00420' },
]

function target(
  name: string,
  traits: Trait[],
  members: (client: Client) => Pick<Fixture, 'create'> & Partial<Fixture>,
): Target {
  return {
    name: `RabbitMQ ${name}`,
    provider: 'rabbitmq',
    server: { name: 'RabbitMQ 4.2', kind: 'real' },
    traits: ['list', 'named', 'publish', 'ordered', 'binary', 'linked', ...traits],
    headers: commonTypes,
    async start() {
      const broker = await startRabbitMq()
      const client = await rabbitMqClient(broker)
      return {
        port: broker.port,
        settings: (port) => ({ ...broker.settings, url: broker.amqpUrl.replace(`:${broker.port}`, `:${port}`) }),
        seed: client.send,
        ready: client.ready,
        drain: async (queue) => (await client.drain(queue.replace('exchange:', ''))).map(({ content }) => content),
        names: async () =>
          [...(await client.api('/queues')), ...(await client.api('/exchanges'))].map((item) => item.name),
        async stop() {
          await client.close()
          await broker.stop()
        },
        ...members(client),
      }
    },
  }
}

const queueOf = (type: string) =>
  target(`${type} queue`, ['receive', 'purge', 'dead-letter'], (client) => ({
    create: async (name) => (await client.createQueue(name, { 'x-queue-type': type })).queue,
    async createWithDeadLetters(name) {
      const deadLetters = (await client.createQueue(`${name}-dlq`)).queue
      await client.createQueue(name, {
        'x-queue-type': type,
        'x-dead-letter-exchange': '',
        'x-dead-letter-routing-key': deadLetters,
      })
      return { name, deadLetters }
    },
  }))

const stream = target('stream', ['browse', 'positioned'], (client) => ({
  create: async (name) => (await client.createQueue(name, { 'x-queue-type': 'stream' })).queue,
  // A stream has no end, so a marker is put after what it holds.
  async drain(name) {
    const bodies = []
    const channel = await client.connection.createChannel()
    await client.send(name, ['the end'])
    await channel.prefetch(1000)
    await channel.consume(name, ({ content }) => bodies.push(content), { arguments: { 'x-stream-offset': 'first' } })
    while (String(bodies.at(-1)) !== 'the end') await sleep(20)
    await channel.close()
    return bodies.slice(0, -1)
  },
}))

const exchange = target('exchange', ['tap'], ({ channel, createQueue }) => ({
  async create(name) {
    await channel.assertExchange(name, 'topic')
    await channel.bindQueue((await createQueue(name)).queue, name, '#')
    return `exchange:${name}`
  },
  async seed(name, bodies) {
    for (const body of bodies) channel.publish(name.replace('exchange:', ''), 'any.key', body)
    await channel.waitForConfirms()
  },
}))

export const rabbitMqTargets = [queueOf('classic'), queueOf('quorum'), stream, exchange]
