import { awsClient } from '../../brokers/clients/aws.ts'
import { startFauxqs } from '../../brokers/fauxqs.ts'
import { startMoto } from '../../brokers/moto.ts'
import type { Target } from '../target.ts'

const headers: Target['headers'] = [
  { name: 'zip', type: 'string', value: '00420' },
  { name: 'big', type: 'number', value: '9007199254740993' },
  { name: 'blob', type: 'binary', value: 'AP/+' },
]

async function startEmulator(launch: typeof startFauxqs) {
  const server = await launch()
  const client = awsClient(server)
  const common = {
    port: server.port,
    settings: (port: number) => ({ ...server.settings, endpoint: `http://127.0.0.1:${port}` }),
    names: async () => [
      ...((await client.sqs.listQueues({})).QueueUrls ?? []),
      ...(await client.sns.listTopics({})).Topics.map(({ TopicArn }) => TopicArn),
      ...(await client.sns.listSubscriptions({})).Subscriptions.map(({ SubscriptionArn }) => SubscriptionArn),
    ],
    async stop() {
      client.close()
      await server.stop()
    },
  }
  return { client, common }
}

const sqsOn = (name: string, launch: typeof startFauxqs): Target => ({
  name: `Amazon SQS on ${name}`,
  provider: 'sqs',
  server: { name, kind: 'emulator' },
  traits: ['list', 'named', 'receive', 'publish', 'purge', 'visibility', 'dead-letter'],
  headers: [...headers, { name: 'weight', type: 'number', subtype: 'float', value: '2.5' }],
  async start() {
    const { client, common } = await startEmulator(launch)
    return {
      ...common,
      create: async (queue) => (await client.createQueue(queue)).name,
      async createWithDeadLetters(queue) {
        await client.createQueueWithDeadLetters(queue, `${queue}-dlq`, 5)
        return { name: queue, deadLetters: `${queue}-dlq` }
      },
      seed: (queue, bodies) => client.send(queue, bodies.map(String)),
      drain: async (queue) => (await client.drain(queue)).map(({ Body }) => Buffer.from(Body)),
      ready: async (queue) => (await client.counts(queue)).ready,
    }
  },
})

const snsOn = (name: string, launch: typeof startFauxqs): Target => ({
  name: `Amazon SNS on ${name}`,
  provider: 'sns',
  server: { name, kind: 'emulator' },
  traits: ['list', 'named', 'tap', 'publish'],
  headers,
  async start() {
    const { client, common } = await startEmulator(launch)
    const arns = new Map<string, string>()
    return {
      ...common,
      // A queue of the same name stands for the real subscriber.
      async create(topic) {
        const { TopicArn } = await client.sns.createTopic({ Name: topic })
        await client.sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: (await client.createQueue(topic)).arn })
        arns.set(topic, TopicArn)
        return topic
      },
      async seed(topic, bodies) {
        for (const body of bodies) await client.sns.publish({ TopicArn: arns.get(topic), Message: String(body) })
      },
      drain: async (topic) => (await client.drain(topic)).map(({ Body }) => Buffer.from(JSON.parse(Body).Message)),
    }
  },
})

export const sqsTargets = [sqsOn('fauxqs', startFauxqs), sqsOn('moto', startMoto)]
export const snsTargets = [snsOn('fauxqs', startFauxqs)]
