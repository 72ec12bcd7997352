import pMap from 'p-map'
import type { Destination, DestinationDetails, Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { bullMqSchema } from '../../../shared/providers/redis.ts'
import { settingRows, table } from '../common/details.ts'
import { upTo } from '../common/log-reading.ts'
import { pairsOf } from '../common/redis/link.ts'
import { redisProvider } from '../common/redis/provider.ts'
import { browseStream } from '../common/redis/stream.ts'
import type { Endpoint } from '../contract.ts'
import { jobActions } from './actions.ts'
import { countWorkers, diagnoseJobs } from './diagnose.ts'
import { countJobs, type JobQueue, jobsIn, keyOf, STATE_NAMES, type State } from './jobs.ts'
import { jobPublish } from './publish.ts'

async function counts(queue: JobQueue): Promise<Record<State, number>> {
  const entries = STATE_NAMES.map(async (state) => [state, await countJobs(queue, state)])
  return Object.fromEntries(await Promise.all(entries))
}

function queueStats({ waiting, active, delayed }: Record<State, number>): Stats {
  return { depth: waiting, inFlight: active, delayed }
}

async function describe(queue: JobQueue): Promise<DestinationDetails> {
  const meta = pairsOf<Buffer>(await queue.link.call('HGETALL', keyOf(queue, 'meta')))
  return {
    settings: settingRows({
      Prefix: queue.prefix,
      ...Object.fromEntries(meta.map(([name, value]) => [name, String(value)])),
    }),
    tables: [table('Jobs', ['State', 'Count'], Object.entries(await counts(queue)))],
    routes: [{ from: queue.name, to: `${queue.name}/failed`, kind: 'dead-letter' }],
  }
}

function stateEndpoint(queue: JobQueue, state: State): Endpoint {
  return {
    name: `${queue.name}/${state}`,
    kind: 'queue',
    browse: { positioned: false, from: (_start, { max }, { signal }) => upTo(max, jobsIn(queue, state, max), signal) },
    fedBy: queue.name,
    actions: jobActions(queue, state),
    stats: async () => ({ depth: await countJobs(queue, state) }),
    describe: () => describe(queue),
    diagnose: (evidence) => diagnoseJobs(queue, evidence),
    deadLetterSources: async () => (state === 'failed' ? [queue.name] : []),
  }
}

function queueEndpoint(queue: JobQueue): Endpoint {
  return {
    ...stateEndpoint(queue, 'waiting'),
    name: queue.name,
    publish: jobPublish(queue),
    stats: async ({ thorough }) => ({
      ...queueStats(await counts(queue)),
      consumers: thorough ? await countWorkers(queue) : undefined,
    }),
  }
}

function eventsEndpoint(queue: JobQueue): Endpoint {
  return {
    name: `${queue.name}/events`,
    kind: 'stream',
    browse: browseStream({ link: queue.link, key: keyOf(queue, 'events'), bodyFields: [] }),
  }
}

async function withItsStates(queue: JobQueue): Promise<Destination[]> {
  const all = await counts(queue)
  const shown = STATE_NAMES.filter((state) => state === 'failed' || (state !== 'waiting' && all[state] > 0))
  return [
    { name: queue.name, kind: 'queue', ...queueStats(all), deadLetterTo: `${queue.name}/failed` },
    ...shown.map(
      (state): Destination => ({
        name: `${queue.name}/${state}`,
        kind: 'queue',
        depth: all[state],
        holdsDeadLetters: state === 'failed',
      }),
    ),
    { name: `${queue.name}/events`, kind: 'stream' },
  ]
}

export const provider = redisProvider(bullMqSchema, (link, settings) => {
  const prefix = settings.prefix || link.server.query.get('prefix') || 'bull'
  const exists = async (queue: JobQueue): Promise<boolean> =>
    (await link.call<number>('EXISTS', keyOf(queue, 'meta'))) > 0
  return {
    async list({ signal }) {
      const keys = await link.keys(`${prefix.replace(/[*?[\]\\]/g, '\\$&')}:*:meta`, 'hash', signal)
      const queues = keys.map((key) => ({ link, prefix, name: key.slice(prefix.length + 1, -':meta'.length) }))
      return (await pMap(queues, withItsStates, { concurrency: 20 })).flat()
    },
    async open(name) {
      if (await exists({ link, prefix, name })) return queueEndpoint({ link, prefix, name })
      const [, queueName = '', view] = /^(.*)\/([^/]+)$/s.exec(name) ?? []
      const queue = { link, prefix, name: queueName }
      const state = STATE_NAMES.find((each) => each === view)
      if ((state || view === 'events') && (await exists(queue)))
        return state ? stateEndpoint(queue, state) : eventsEndpoint(queue)
      throw new Failure(
        'not-found',
        `There is no queue "${name}" under the prefix "${prefix}".`,
        'Check the name, the prefix and the database.',
      )
    },
  }
})
