import { Queue } from 'bullmq'
import { Redis } from 'ioredis'
import { LOOPBACK } from '../process.ts'

/** Bare ioredis and BullMQ, for seeding and confirming without the code under test. */
export function redisClient({ port }: { port: number }) {
  const redis = new Redis({ host: LOOPBACK, port, protocol: 2, maxRetriesPerRequest: null })
  return {
    redis,
    async jobQueue(name: string) {
      const queue = new Queue(name, { connection: redis })
      await queue.setGlobalConcurrency(100)
      return queue
    },
    /** Every key with its serialized value, to show that nothing changed. */
    async snapshot(pattern: string) {
      const keys = (await redis.keys(pattern)).sort()
      return Promise.all(keys.map(async (key) => [key, (await redis.dumpBuffer(key)).toString('hex')]))
    },
    close: () => redis.disconnect(),
  }
}
