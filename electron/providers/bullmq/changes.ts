import { isUtf8 } from 'node:buffer'
import type { Job, Queue } from 'bullmq'
import pMap from 'p-map'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { bullMqManifest } from '../../../shared/providers/redis.ts'
import { asBuffer } from '../../support/bytes.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { parseJson } from '../common/json.ts'
import { sent } from '../common/redis/sent.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { Action, Publish } from '../contract.ts'
import type { JobQueue, State } from './jobs.ts'

// Whatever changes a queue goes through BullMQ's own scripts, which keep its many keys in step.

async function withQueue<T>(
  { link, prefix, name }: JobQueue,
  work: (queue: Queue, jobs: typeof Job) => Promise<T>,
): Promise<T> {
  const bullmq = await import('bullmq')
  // Without skipMetasUpdate, this would stamp our version on the queue and reset the cap of its events.
  const queue = new bullmq.Queue(name, {
    connection: link.client as never,
    prefix,
    skipMetasUpdate: true,
    skipVersionCheck: true,
  })
  queue.on('error', () => undefined)
  try {
    return await work(queue, bullmq.Job)
  } finally {
    await queue.close()
  }
}

function answer<T>({ link }: JobQueue, request: Promise<T>): Promise<T> {
  return link.life.answer(request).catch((error: unknown) => {
    throw (
      link.life.failure ??
      (error instanceof Failure ? error : new Failure('broker', errorText(error), 'Peek again to see its state.'))
    )
  })
}

export function jobActions(target: JobQueue, state: State): Action[] {
  const action = (
    name: string,
    label: string,
    effect: Action['effect'],
    change: (job: Job) => Promise<void>,
  ): Action => ({
    name,
    label,
    effect,
    fields: [],
    run: ({ id = '' }) =>
      withQueue(target, async (queue) => {
        const job = await answer(target, queue.getJob(id))
        if (!job) throw new Failure('not-found', 'The job is gone.', 'Peek again.')
        await answer(target, change(job))
      }),
  })
  return [
    ...(state === 'failed' || state === 'completed'
      ? [action('retry', 'Retry', 'write', (job) => job.retry(state))]
      : []),
    ...(state === 'delayed' ? [action('promote', 'Promote', 'write', (job) => job.promote())] : []),
    // Its children were not chosen, and would not be in the journal.
    ...(state === 'active'
      ? []
      : [action('remove', 'Remove', 'destroy', (job) => job.remove({ removeChildren: false }))]),
  ]
}

function checkedJson(what: string, text: string): string {
  if (parseJson(text) !== undefined) return text
  throw invalid(`${what} is not JSON, so no worker could read the job.`, 'Give JSON.')
}

function dataOf({ body }: Pick<Outgoing, 'body'>): string {
  const bytes = asBuffer(requireBody(body, bullMqManifest))
  return checkedJson('The body', isUtf8(bytes) ? bytes.toString() : '')
}

async function add(target: JobQueue, queue: Queue, jobs: typeof Job, outgoing: Outgoing): Promise<string | undefined> {
  const fields = readSendFields(outgoing, bullMqManifest)
  const data = dataOf(outgoing)
  const backoff = fields.get('backoff')
  const options = {
    priority: Number(fields.get(PROPERTY.priority) ?? 0),
    delay: Number(fields.get(PROPERTY.delaySeconds) ?? 0) * 1_000,
    attempts: Number(fields.get('attempts') ?? 0),
    backoff: backoff && JSON.parse(checkedJson('The backoff', backoff)),
  }
  /** BullMQ would parse and rewrite the data, which rounds large numbers. */
  class ExactJob extends jobs {
    override asJSON(): ReturnType<Job['asJSON']> {
      return { ...super.asJSON(), data }
    }
  }
  return (await answer(target, ExactJob.create(queue, fields.get('jobName') || 'default', {}, options))).id
}

export function jobPublish(target: JobQueue): Publish {
  return {
    adapt: (message) =>
      adaptWith(message, (losses) => {
        dataOf(message)
        if (message.headers.length > 0) losses.push('The headers are dropped: a job has none.')
        return { body: message.body, headers: [], properties: carriedParts(message, bullMqManifest, losses).properties }
      }),
    send: (batch) =>
      withQueue(target, (queue, jobs) =>
        pMap(batch, (outgoing) => sent(target.link, () => add(target, queue, jobs, outgoing)), { concurrency: 100 }),
      ),
  }
}
