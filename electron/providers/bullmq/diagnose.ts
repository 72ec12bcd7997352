import type { CheckResults } from '../../../shared/model/findings.ts'
import { NO_MESSAGES_SEEN, runChecks } from '../common/checks.ts'
import { unless } from '../common/failures.ts'
import type { Evidence } from '../contract.ts'
import { type JobQueue, keyOf } from './jobs.ts'

/** Workers name their connections after their queue. Undefined where the clients may not be listed. */
export async function countWorkers({ link, prefix, name }: JobQueue): Promise<number | undefined> {
  const clients = await unless(['forbidden', 'broker'], link.call<Buffer>('CLIENT', 'LIST'))
  const own = `${prefix}:${Buffer.from(name).toString('base64')}`
  const names = clients?.toString().matchAll(/ name=(\S+) .* db=(\d+) /g)
  return (
    names &&
    [...names].filter(
      ([, each, db]) => Number(db) === link.server.database && (each === own || each?.startsWith(`${own}:w:`)),
    ).length
  )
}

export function diagnoseJobs(queue: JobQueue, { messages }: Evidence): Promise<CheckResults> {
  return runChecks({
    async 'queue-paused'() {
      if (!(await queue.link.call<number>('HEXISTS', keyOf(queue, 'meta'), 'paused'))) return []
      return [
        {
          severity: 'problem',
          title: 'The queue is paused',
          evidence: ['No worker takes a job from a paused queue.'],
          nextStep: 'Resume it from the application that paused it.',
        },
      ]
    },
    'stalled-jobs'() {
      if (messages.length === 0) return NO_MESSAGES_SEEN
      const stalled = messages.filter(({ native }) => Number(native.stalledCounter) > 0)
      if (stalled.length === 0) return []
      return [
        {
          severity: 'problem',
          title: 'Jobs have stalled, and so were started again',
          evidence: stalled
            .slice(0, 5)
            .map(({ id, native }) => `Job ${id} has a stall count of ${native.stalledCounter}.`),
          nextStep:
            'A worker crashed, or kept its event loop busy for longer than its lockDuration. Raise that, or move the work to a sandboxed processor.',
        },
      ]
    },
  })
}
