import { Failure } from '../../../shared/model/errors.ts'
import type { Gap, Message } from '../../../shared/model/message.ts'
import { redisKeysSchema } from '../../../shared/providers/redis.ts'
import { runChecks } from '../common/checks.ts'
import { settingRows } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import { Feed } from '../common/feed.ts'
import type { RedisLink } from '../common/redis/link.ts'
import { redisProvider } from '../common/redis/provider.ts'
import type { ReadCtx } from '../contract.ts'
import { changeMessage, withValues } from './change.ts'
import { keyMatcher } from './pattern.ts'

const TURN_ON =
  'Queuelens will not turn them on, since that is server-wide. An administrator can: CONFIG SET notify-keyspace-events KA'

/** Undefined where the server does not let its settings be read, as managed ones do not. */
async function notificationFlags(link: RedisLink): Promise<string | undefined> {
  return (
    await unless(['forbidden', 'broker'], link.call<Buffer[]>('CONFIG', 'GET', 'notify-keyspace-events'))
  )?.[1]?.toString()
}

/** It takes a channel, K or E, and at least one class of event. */
function areOff(flags: string): boolean {
  return !/[KE]/.test(flags) || !/[^KE]/.test(flags)
}

async function* listen(
  link: RedisLink,
  pattern: string,
  readsValues: boolean,
  { signal, note }: ReadCtx,
): AsyncIterable<Message[] | Gap> {
  const flags = await notificationFlags(link)
  if (flags === undefined)
    note('Whether keyspace notifications are on cannot be read. If nothing comes, they are probably off.')
  else if (areOff(flags)) throw new Failure('unsupported', 'Keyspace notifications are off on this server.', TURN_ON)
  else if (!flags.includes('A')) note(`Only some changes are announced: notify-keyspace-events is "${flags}".`)

  const { database } = link.server
  const byKey = flags?.includes('K') ?? true
  const prefix = `__${byKey ? 'keyspace' : 'keyevent'}@${database}__:`
  const matcher = keyMatcher(pattern)
  const feed = new Feed()
  const subscriber = await link.sibling(signal)
  try {
    subscriber.life.onEnd((failure) => feed.fail(failure))
    subscriber.client.on('pmessageBuffer', (_pattern, channel: Buffer, payload: Buffer) => {
      const named = channel.subarray(prefix.length)
      const [key, event] = byKey ? [named, payload] : [payload, named]
      if (byKey || matcher.test(key.toString())) feed.push(changeMessage(key, event.toString(), database))
    })
    await subscriber.answer(subscriber.client.psubscribe(prefix + (byKey ? pattern : '*')))
    for await (const item of feed.read(signal)) {
      if (readsValues && Array.isArray(item) && item.length > 0) yield* withValues(link, item, signal)
      else yield item
    }
  } finally {
    subscriber.close()
  }
}

export const provider = redisProvider(redisKeysSchema, (link, { values = false }) => ({
  open: async (pattern) => ({
    name: pattern,
    kind: 'feed',
    tap: { listen: (ctx) => listen(link, pattern, values, ctx) },
    describe: async () => ({
      settings: settingRows({
        Database: link.server.database,
        'notify-keyspace-events': (await notificationFlags(link)) || 'off, or not readable',
      }),
      tables: [],
      routes: [],
    }),
    diagnose: () =>
      runChecks({
        async 'notifications-off'() {
          const flags = await notificationFlags(link)
          if (flags === undefined) return { skipped: 'The server’s settings cannot be read.' }
          const evidence = [`notify-keyspace-events is "${flags}".`]
          return areOff(flags)
            ? [{ severity: 'problem', title: 'Keyspace notifications are off', evidence, nextStep: TURN_ON }]
            : []
        },
      }),
  }),
}))
