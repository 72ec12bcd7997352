import type { Job, Queue } from 'bullmq'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { JobQueue } from './jobs.ts'

// Whatever changes a queue goes through BullMQ's own scripts, which keep its many keys in step.

export async function withQueue<T>(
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

export function answer<T>({ link }: JobQueue, request: Promise<T>): Promise<T> {
  return link.life.answer(request).catch((error: unknown) => {
    throw (
      link.life.failure ??
      (error instanceof Failure ? error : new Failure('broker', errorText(error), 'Peek again to see its state.'))
    )
  })
}
