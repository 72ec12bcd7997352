import { kafkaClient } from '../../brokers/clients/kafka.ts'
import { startKafka } from '../../brokers/kafka.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import type { Target } from '../target.ts'

export const kafkaTargets: Target[] = [
  {
    name: 'Kafka topic',
    provider: 'kafka',
    server: { name: 'Apache Kafka 4.1', kind: 'real' },
    traits: ['list', 'named', 'browse', 'positioned', 'publish', 'ordered', 'binary', 'linked'],
    headers: [
      { name: 'zip', type: 'string', value: '00420' },
      { name: 'empty', type: 'string', value: '' },
      { name: 'raw', type: 'binary', value: '//6A' },
      { name: 'none', type: 'null', value: null },
    ],
    async start() {
      const broker = await startKafka()
      const client = await kafkaClient(broker)
      return {
        port: broker.port,
        settings: (port) => ({ url: `kafka://${LOOPBACK}:${port}` }),
        create: client.create,
        seed: client.send,
        drain: client.bodies,
        names: client.names,
        async stop() {
          await client.close()
          await broker.stop()
        },
      }
    },
  },
]
