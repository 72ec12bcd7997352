import { startActiveMq } from '../../brokers/activemq.ts'
import { activeMqClient } from '../../brokers/clients/activemq.ts'
import { rabbitMqClient } from '../../brokers/clients/rabbitmq.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import { startRabbitMq } from '../../brokers/rabbitmq.ts'
import type { Target } from '../target.ts'
import { commonTypes } from './rabbitmq.ts'

// Each broker is checked from the other side through its own protocol: AMQP 0-9-1, and STOMP.

export const amqp10Url = ({ username, password }, port: number) =>
  `amqp10://${username}:${password}@${LOOPBACK}:${port}`

const rabbitMq: Target = {
  name: 'AMQP 1.0 queue on RabbitMQ',
  provider: 'amqp10',
  server: { name: 'RabbitMQ 4.2', kind: 'real' },
  traits: ['named', 'receive', 'publish', 'ordered', 'binary', 'linked', 'dead-letter'],
  headers: [
    ...commonTypes,
    { name: 'huge', type: 'uint64', value: '18446744073709551615' },
    { name: 'at', type: 'timestamp', value: '1741561625042' },
    { name: 'id', type: 'uuid', value: '0f8fad5b-d9cb-469f-a165-70867728950e' },
    { name: 'kind', type: 'symbol', value: 'order' },
    { name: 'letter', type: 'char', value: 'ü' },
    { name: 'raw', type: 'binary', value: '//6A' },
    { name: 'none', type: 'null', value: null },
  ],
  async start() {
    const broker = await startRabbitMq()
    const client = await rabbitMqClient(broker)
    const create = async (name: string, args = {}) => (await client.createQueue(name, args)).queue
    return {
      port: broker.port,
      settings: (port) => ({ url: amqp10Url(broker, port) }),
      create,
      async createWithDeadLetters(name) {
        const deadLetters = await create(`${name}-dlq`)
        await create(name, { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': deadLetters })
        return { name, deadLetters }
      },
      seed: client.send,
      ready: client.ready,
      drain: async (name) => (await client.drain(name)).map(({ content }) => content),
      names: async () => (await client.api('/queues')).map(({ name }) => name),
      async stop() {
        await client.close()
        await broker.stop()
      },
    }
  },
}

const activeMq: Target = {
  name: 'AMQP 1.0 queue on ActiveMQ',
  provider: 'amqp10',
  server: { name: 'ActiveMQ Classic 6.3', kind: 'real' },
  traits: ['list', 'named', 'browse', 'receive', 'publish', 'ordered', 'binary', 'linked', 'unmarked-release'],
  headers: commonTypes,
  async start() {
    const broker = await startActiveMq()
    const client = await activeMqClient(broker)
    return {
      port: broker.amqpPort,
      settings: (port) => ({ url: amqp10Url(broker, port), jolokiaUrl: broker.jolokiaUrl }),
      create: (name) => client.createQueue(name).then(() => name),
      seed: client.send,
      ready: async (name) => (await client.counts(name)).ready,
      drain: async (name) => (await client.drain(name)).map(({ body }) => body),
      names: client.names,
      async stop() {
        client.close()
        await broker.stop()
      },
    }
  },
}

export const amqp10Targets = [rabbitMq, activeMq]
