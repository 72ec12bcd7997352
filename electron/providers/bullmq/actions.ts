import type { Job } from 'bullmq'
import { Failure } from '../../../shared/model/errors.ts'
import type { Action } from '../contract.ts'
import type { JobQueue, State } from './jobs.ts'
import { answer, withQueue } from './library.ts'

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
