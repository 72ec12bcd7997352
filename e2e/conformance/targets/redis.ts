import { redisClient } from '../../brokers/clients/redis.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import { startRedis } from '../../brokers/redis.ts'
import type { Fixture, Target } from '../target.ts'

const server = { name: 'Redis 8', kind: 'real' } as const

function onRedis(
  settings: object,
  parts: (client: ReturnType<typeof redisClient>) => Pick<Fixture, 'create' | 'seed' | 'drain' | 'names'>,
) {
  return async (): Promise<Fixture> => {
    const broker = await startRedis()
    const client = redisClient(broker)
    await client.redis.config('SET', 'notify-keyspace-events', 'KA')
    return {
      ...parts(client),
      port: broker.port,
      settings: (port) => ({ url: `redis://${LOOPBACK}:${port}`, ...settings }),
      async stop() {
        client.close()
        await broker.stop()
      },
    }
  }
}

export const redisTargets: Target[] = [
  {
    name: 'Redis stream',
    provider: 'redis',
    server,
    traits: ['list', 'named', 'browse', 'positioned', 'publish', 'purge', 'ordered', 'binary', 'linked'],
    headers: [
      { name: 'tag', type: 'string', value: 'red' },
      { name: 'tag', type: 'string', value: 'fragile' },
      { name: 'raw', type: 'binary', value: '//4=' },
    ],
    start: onRedis({}, ({ redis }) => ({
      create: async (name) => (await redis.xgroup('CREATE', name, 'real', '$', 'MKSTREAM')) && name,
      seed: async (name, bodies) => void (await Promise.all(bodies.map((body) => redis.xadd(name, '*', 'body', body)))),
      drain: async (name) =>
        ((await redis.callBuffer('XREADGROUP', 'GROUP', 'real', 'one', 'STREAMS', name, '>'))?.[0][1] ?? []).map(
          ([, [, body]]) => body,
        ),
      names: () => redis.keys('*'),
    })),
  },
  {
    name: 'Redis key changes',
    provider: 'redis-keys',
    server,
    traits: ['tap', 'binary', 'linked'],
    headers: [],
    start: onRedis({ values: true }, ({ redis }) => ({
      create: async (name) => `${name}:*`,
      seed: async (pattern, bodies) =>
        void (await Promise.all(bodies.map((body, index) => redis.set(pattern.replace('*', String(index)), body)))),
      drain: async (pattern) => Promise.all((await redis.keys(pattern)).map((key) => redis.getBuffer(key))),
      names: async () => [`${await redis.pubsub('NUMPAT')} subscriptions`],
    })),
  },
  {
    name: 'BullMQ jobs of one state',
    provider: 'bullmq',
    server,
    traits: ['named', 'browse', 'ordered'],
    headers: [],
    start: onRedis({}, ({ redis, jobQueue }) => {
      const queueOf = (view: string) => jobQueue(view.split('/')[0])
      return {
        create: async (name) => (await jobQueue(name)) && `${name}/waiting`,
        async seed(view, bodies) {
          const queue = await queueOf(view)
          const jobs = await queue.addBulk(bodies.map(() => ({ name: 'job', data: {} })))
          await Promise.all(jobs.map(({ id }, index) => redis.hset(queue.toKey(id), 'data', bodies[index])))
        },
        async drain(view) {
          const queue = await queueOf(view)
          const ids = (await redis.lrange(queue.toKey('wait'), 0, -1)).reverse()
          return Promise.all(ids.map((id) => redis.hgetBuffer(queue.toKey(id), 'data')))
        },
        names: () => redis.keys('*'),
      }
    }),
  },
]
