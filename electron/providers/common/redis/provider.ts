import type { z } from 'zod'
import type { RedisServerSettings } from '../../../../shared/providers/redis.ts'
import type { Connection, Provider } from '../../contract.ts'
import { connectingProvider } from '../connecting-provider.ts'
import { notTested } from '../test-steps.ts'
import { RedisLink } from './link.ts'
import { loadServer } from './server.ts'

/** A provider whose connection is one link to a Redis server. */
export function redisProvider<Settings extends RedisServerSettings>(
  schema: z.ZodType<Settings>,
  destinations: (link: RedisLink, settings: Settings) => Pick<Connection, 'list' | 'open'>,
): Provider {
  return connectingProvider({
    async load(given) {
      const settings = schema.parse(given)
      return { ...(await loadServer(settings)), settings }
    },
    async connect({ settings, ...server }, signal) {
      const link = await RedisLink.open(server, signal)
      return {
        ...destinations(link, settings),
        isBroken: () => link.life.failure !== undefined,
        close: async () => link.close(),
      }
    },
    signedIn: (_connection, { database }) => `Connected to database ${database}.`,
    afterwards: () => [notTested('Permission to write', 'Trying it would change the database.')],
  })
}
