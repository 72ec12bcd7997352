import type { z } from 'zod'
import type { RedisServerSettings } from '../../../../shared/providers/redis.ts'
import type { Connection, Provider } from '../../contract.ts'
import { testByConnecting } from '../connection-test.ts'
import { networkSteps, notTested } from '../test-steps.ts'
import { loadServer, RedisLink } from './link.ts'

/** A provider whose connection is one link to a Redis server. */
export function redisProvider<Settings extends RedisServerSettings>(
  schema: z.ZodType<Settings>,
  destinations: (link: RedisLink, settings: Settings) => Pick<Connection, 'list' | 'open'>,
): Provider {
  async function connect(settings: Settings, signal: AbortSignal): Promise<Connection> {
    const link = await RedisLink.open(await loadServer(settings), signal)
    return {
      ...destinations(link, settings),
      isBroken: () => link.life.failure !== undefined,
      close: async () => link.close(),
    }
  }
  return {
    connect: (settings, _host, { signal }) => connect(schema.parse(settings), signal),
    test: (given, destination, ctx) =>
      testByConnecting(async () => {
        const settings = schema.parse(given)
        const { address, tls, database } = await loadServer(settings)
        return {
          network: networkSteps(address, tls, ctx.signal),
          destination,
          signIn: () => connect(settings, ctx.signal),
          signedIn: () => `Connected to database ${database}.`,
          afterwards: [notTested('Permission to write', 'Trying it would change the database.')],
        }
      }, ctx),
  }
}
