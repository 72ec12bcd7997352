import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import type { Json, JsonObject } from '../../../shared/model/json.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'
import { pairsOf, type RedisLink } from '../common/redis/link.ts'

// BullMQ's own getters can write, so jobs are read with plain commands.

const PAGE = 200

/** The keys that hold each state's job ids. */
const STATES = {
  waiting: { lists: ['wait', 'paused'], sets: ['prioritized'] },
  active: { lists: ['active'], sets: [] },
  delayed: { lists: [], sets: ['delayed'] },
  failed: { lists: [], sets: ['failed'] },
  completed: { lists: [], sets: ['completed'] },
  'waiting-children': { lists: [], sets: ['waiting-children'] },
} as const

export type State = keyof typeof STATES
export const STATE_NAMES = Object.keys(STATES) as State[]

export interface JobQueue {
  readonly link: RedisLink
  readonly prefix: string
  readonly name: string
}

export function keyOf({ prefix, name }: JobQueue, part: string): string {
  return `${prefix}:${name}:${part}`
}

/** Older releases keep a marker at the end of the waiting list. */
function isMarker(id: string): boolean {
  return id.startsWith('0:')
}

export async function countJobs(queue: JobQueue, state: State): Promise<number> {
  const { link } = queue
  const inList = async (key: string): Promise<number> =>
    (await link.call<number>('LLEN', key)) - Number(isMarker(String(await link.call('LINDEX', key, -1))))
  const counts = await Promise.all([
    ...STATES[state].lists.map((part) => inList(keyOf(queue, part))),
    ...STATES[state].sets.map((part) => link.call<number>('ZCARD', keyOf(queue, part))),
  ])
  return counts.reduce((sum, count) => sum + count, 0)
}

/** Oldest first. The ids are taken at once, since paging through a list that workers change would skip some. */
async function jobIds(queue: JobQueue, state: State, max: number): Promise<string[]> {
  const all = !Number.isFinite(max) || max > 2 ** 31
  const lists = STATES[state].lists.map(async (part) =>
    (await queue.link.call<Buffer[]>('LRANGE', keyOf(queue, part), all ? 0 : -max - 1, -1)).reverse(),
  )
  const sets = STATES[state].sets.map((part) =>
    queue.link.call<Buffer[]>('ZRANGE', keyOf(queue, part), 0, all ? -1 : max),
  )
  return (await Promise.all([...lists, ...sets]))
    .flat()
    .map(String)
    .filter((id) => !isMarker(id))
}

export async function* jobsIn(queue: JobQueue, state: State, max: number): AsyncIterable<Message[]> {
  const ids = await jobIds(queue, state, max)
  for (let from = 0; from < ids.length; from += PAGE) {
    const jobs = ids.slice(from, from + PAGE).map(async (id) => {
      const fields = new Map(pairsOf<Buffer>(await queue.link.call('HGETALL', keyOf(queue, id))))
      // It may have finished and been removed since its id was read.
      return fields.size > 0 ? [jobMessage(queue, state, id, fields)] : []
    })
    yield (await Promise.all(jobs)).flat()
  }
}

function parsed(text: string | undefined): Json | undefined {
  try {
    return text === undefined ? undefined : JSON.parse(text)
  } catch {
    return text
  }
}

function jobMessage(queue: JobQueue, state: State, id: string, fields: ReadonlyMap<string, Buffer>): Message {
  const text = (name: string): string | undefined => fields.get(name)?.toString()
  const number = (name: string): number | undefined => (fields.has(name) ? Number(text(name)) : undefined)
  const opts = Object(parsed(text('opts'))) as JsonObject
  const attemptsMade = number('atm') ?? number('attemptsMade') ?? 0
  const deliveries = number('ats') ?? attemptsMade
  const failedReason = text('failedReason')
  const properties: TypedHeader[] = [stringHeader('jobName', text('name') ?? '')]
  if (number('priority'))
    properties.push({ name: PROPERTY.priority, type: 'uint32', value: String(number('priority')) })
  if (opts.attempts) properties.push({ name: 'attempts', type: 'uint32', value: String(opts.attempts) })
  if (opts.backoff) properties.push(stringHeader('backoff', JSON.stringify(opts.backoff)))
  return {
    id,
    properties,
    deliveries,
    headers: [],
    source: queue.name,
    body: fields.get('data') ?? null,
    sentAt: number('timestamp'),
    redelivered: deliveries > 1,
    deadLetter:
      state === 'failed'
        ? { origin: queue.name, reason: failedReason, count: attemptsMade, at: number('finishedOn') }
        : undefined,
    native: {
      name: text('name'),
      state,
      attemptsMade,
      failedReason,
      opts,
      stalledCounter: number('stc') ?? number('stalledCounter') ?? 0,
      stacktrace: parsed(text('stacktrace')),
      progress: text('progress'),
      returnvalue: text('returnvalue'),
      parentKey: text('parentKey'),
      delay: number('delay'),
      processedOn: number('processedOn'),
      finishedOn: number('finishedOn'),
    },
  }
}
