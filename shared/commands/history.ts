import { z } from 'zod'
import { connection, count, name, returning } from './define.ts'
import type { TransferReport } from './transfers.ts'

export type Surface = 'window' | 'cli' | 'agent'

/** The messages that one action deleted. */
export interface JournalEntry {
  readonly id: string
  readonly at: number
  readonly connection: string
  readonly destination: string
  readonly count: number
  readonly bytes: number
  readonly restoredAt?: number
}

export interface AuditEntry {
  readonly at: number
  readonly surface: Surface
  readonly command: string
  readonly connection?: string
  readonly destination?: string
  /** `done`, or an error code. */
  readonly outcome: string
  /** Counts and the like; never a body, a secret or a handle. */
  readonly detail: string
}

export const historyCommands = {
  'journal.list': returning<JournalEntry[]>()('local', { max: count.default(500) }),
  /** Copies an entry's messages into a new capture, to look at them or replay some. */
  'journal.open': returning<{ capture: string }>()('local', { entry: name }),
  /** Sends them to their queue as new messages. `connection` is needed where the original was not a saved one. */
  'journal.restore': returning<TransferReport>()('write', {
    entry: name,
    connection: connection.optional(),
    destination: name.optional(),
    dryRun: z.boolean().default(false),
  }),
  'journal.clear': returning<null>()('local', {}),
  'audit.list': returning<AuditEntry[]>()('local', { max: count.default(500) }),
  'audit.clear': returning<null>()('local', {}),
}
