import { isUtf8 } from 'node:buffer'
import type { Job, Queue } from 'bullmq'
import pMap from 'p-map'
import { type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { bullMqManifest } from '../../../shared/providers/redis.ts'
import { asBuffer } from '../../support/bytes.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { sent } from '../common/redis/sent.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { Publish } from '../contract.ts'
import type { JobQueue } from './jobs.ts'
import { answer, withQueue } from './library.ts'

function checkedJson(what: string, text: string): string {
  if (tryParseJson(text) !== undefined) return text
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
