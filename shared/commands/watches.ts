import { z } from 'zod'
import { LIMITS } from '../model/limits.ts'
import { count, name, place, returning } from './define.ts'
import { type ReadSummary, readOutput } from './messages.ts'

export const DEFAULT_CRON = '*/30 * * * * *'

export const watchSettings = z.object({
  ...place,
  /** Six fields, seconds first; null polls continuously. */
  cron: name.nullable().default(DEFAULT_CRON),
  maxPerTick: count.default(10),
  /** How many messages are taken and handed over at once. */
  batchSize: count.max(LIMITS.heldMessages).default(10),
  visibilitySeconds: count.optional(),
  waitSeconds: z.int().min(0).max(20).default(10),
  /** What becomes of a message. With `postTo`, only a 2xx acknowledges, and this applies to the rest. */
  outcome: z.enum(['hold', 'release', 'leave', 'ack']).default('release'),
  /** A handler on this machine. */
  postTo: z.url().optional(),
  shape: z.string().optional(),
  partName: name.optional(),
  includeHandles: z.boolean().optional(),
})
export type WatchSettings = z.output<typeof watchSettings>

export const savedWatch = watchSettings.extend({
  name,
  enabled: z.boolean().default(true),
  startWithApp: z.boolean().default(false),
})
export type SavedWatch = z.output<typeof savedWatch>

export interface Tick {
  readonly at: number
  readonly received: number
  /** One for each message, up to the first hundred. */
  readonly results: readonly {
    readonly id?: string
    /** The handler's status and the start of its answer, or why it gave none. */
    readonly answer?: string
    readonly outcome: string
  }[]
  readonly error?: string
}

export const watchCommands = {
  'watches.list': returning<SavedWatch[]>()('local', {}),
  /** Replaces any watch of the same name. */
  'watches.save': returning<null>()('local', savedWatch.shape),
  'watches.delete': returning<null>()('local', { name }),
  /** The next three ticks of a schedule, or why it is refused. */
  'watches.preview': returning<number[]>()('local', { cron: z.string() }),
  /** Runs until cancelled, or for `ticks` polls, reporting each `tick`. */
  'watches.run': returning<ReadSummary>()('hold', { ...readOutput, ...watchSettings.shape, ticks: count.optional() }),
}
