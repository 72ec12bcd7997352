import pMap from 'p-map'
import type { Destination } from '../../../shared/model/destination.ts'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { redisSchema } from '../../../shared/providers/redis.ts'
import { settingRows, table } from '../common/details.ts'
import { redisProvider } from '../common/redis/provider.ts'
import { browseStream, type Stream, streamInfo } from '../common/redis/stream.ts'
import type { Endpoint } from '../contract.ts'
import { diagnoseGroups } from './diagnose.ts'
import { groupEndpoint } from './group-endpoint.ts'
import { groupStats, groupsOf } from './groups.ts'
import { streamPublish } from './publish.ts'

const USUAL_BODY_FIELDS = ['body', 'data', 'payload', 'message']

function streamEndpoint(stream: Stream): Endpoint {
  const { link, key } = stream
  return {
    name: key,
    kind: 'stream',
    browse: browseStream(stream),
    publish: streamPublish(stream),
    stats: async () => ({ depth: await link.call<number>('XLEN', key) }),
    purge: async () => void (await link.call('XTRIM', key, 'MAXLEN', 0)),
    diagnose: async (evidence) => diagnoseGroups(stream, await groupsOf(stream), evidence),
    async describe() {
      const [info, groups] = await Promise.all([streamInfo(stream), groupsOf(stream)])
      const shown = ['length', 'entries-added', 'last-generated-id', 'recorded-first-entry-id']
      const rows = groups.map((group) => [group.name, group.consumers, group.pending, group.lag, group.lastDelivered])
      return {
        settings: settingRows(Object.fromEntries(shown.map((name) => [name, info.get(name)?.toString()]))),
        tables: [table('Groups', ['Group', 'Consumers', 'Pending', 'Lag', 'Last delivered'], rows)],
        routes: groups.map(({ name }) => ({ from: key, to: `${key}/${name}`, kind: 'subscription' })),
      }
    },
  }
}

async function withItsGroups(stream: Stream): Promise<Destination[]> {
  const [depth, groups] = await Promise.all([stream.link.call<number>('XLEN', stream.key), groupsOf(stream)])
  return [
    { name: stream.key, kind: 'stream', depth },
    ...groups.map(
      (group): Destination => ({
        name: `${stream.key}/${group.name}`,
        kind: 'subscription',
        badges: ['group'],
        ...groupStats(group),
      }),
    ),
  ]
}

/** A scan also gives keys that the user may not read, that have gone since, or whose names are not text. */
async function listed(stream: Stream): Promise<Destination[]> {
  try {
    return await withItsGroups(stream)
  } catch (error) {
    if (!isFailure(error, 'forbidden', 'broker')) throw error
    return error.message.includes('no such key') ? [] : [{ name: stream.key, kind: 'stream' }]
  }
}

export const provider = redisProvider(redisSchema, (link, { bodyField }) => {
  const streamAt = (key: string): Stream => ({ link, key, bodyFields: bodyField ? [bodyField] : USUAL_BODY_FIELDS })
  const typeOf = async (key: string): Promise<string> => String(await link.call('TYPE', key))
  return {
    async list({ signal }) {
      const keys = await link.keys('*', 'stream', signal)
      return (await pMap(keys, (key) => listed(streamAt(key)), { concurrency: 50 })).flat()
    },
    async open(name) {
      const type = await typeOf(name)
      if (type === 'stream') return streamEndpoint(streamAt(name))
      // Keys and groups may both hold slashes, so each is tried as the one between them.
      for (const { index } of name.matchAll(/\//g)) {
        const stream = streamAt(name.slice(0, index))
        const groups = (await typeOf(stream.key)) === 'stream' ? await groupsOf(stream) : []
        const group = groups.find((each) => each.name === name.slice(index + 1))
        if (group) return groupEndpoint(stream, group.name)
      }
      const cause = type === 'none' ? `There is no stream or group "${name}"` : `"${name}" is a ${type}, not a stream,`
      throw new Failure(
        'not-found',
        `${cause} in database ${link.server.database}.`,
        'Check the name and the database.',
      )
    },
  }
})
