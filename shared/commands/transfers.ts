import { z } from 'zod'
import type { Problem } from '../model/errors.ts'
import { count, file, name, place, placeSchema, returning, selection, targetFile } from './define.ts'
import type { ReadSummary } from './messages.ts'

export interface TransferReport {
  readonly dryRun: boolean
  readonly examined: number
  readonly matched: number
  /** Confirmed by the target. */
  readonly sent: number
  /** Removed from the source. */
  readonly removed: number
  /** Not sent, and still in the source. */
  readonly failed: number
  /** Perhaps in both the source and the target. */
  readonly possibleDuplicates: number
  /** The ids of the first of those. */
  readonly duplicateIds: readonly string[]
  /** What the target cannot carry. */
  readonly losses: readonly string[]
  /** Each distinct reason for a failure. */
  readonly failures: readonly (Problem & { readonly count: number })[]
  readonly notes: readonly string[]
  /** For a dry run of an edit: the decoded content of the first few messages. */
  readonly previews: readonly { readonly before: string; readonly after: string }[]
  readonly cancelled: boolean
  /** Some of the source could not be examined; `summary` says why. */
  readonly incomplete: boolean
  readonly summary: string
}

const editSchema = z.object({
  /** The new decoded content of a single message. It gets the original's layers back. */
  content: z.string().optional(),
  /**
   * Sets the value at a path such as `json.eventId` or `headers.tenant`. A value that is JSON is taken as JSON, except
   * where it replaces a string; `{{uuid}}`, `{{now}}`, `{{n}}` and `{{input.…}}` are filled in for each copy.
   */
  set: z.array(z.object({ path: name, value: z.string() })).default([]),
})
export type Edit = z.output<typeof editSchema>

const pace = { perSecond: z.number().positive().optional(), dryRun: z.boolean().default(false) }
const choice = { where: z.string().optional(), max: count.optional(), selection: selection.optional() }
/** Lets the broker's own engine move the whole queue. */
const handOver = z.boolean().default(false)

export interface CollectionView {
  readonly name: string
  readonly count: number
  readonly savedAt: number
}

/** Cancelling any of these ends it with a true report, not with an error. */
export const transferCommands = {
  'transfer.move': returning<TransferReport>()('destroy', {
    ...place,
    target: placeSchema,
    ...choice,
    ...pace,
    handOver,
  }),
  'transfer.copy': returning<TransferReport>()('disturb', { ...place, target: placeSchema, ...choice, ...pace }),
  /** Returns each dead letter to where it came from, or to `target`. With `edit`, this is "edit and redrive". */
  'transfer.redrive': returning<TransferReport>()('destroy', {
    ...place,
    target: placeSchema.optional(),
    ...choice,
    ...pace,
    edit: editSchema.optional(),
    handOver,
  }),
  /** Sends copies to the place named, from exactly one of `selection`, `collection` and `file`. Import is this too. */
  'transfer.replay': returning<TransferReport>()('write', {
    ...place,
    ...choice,
    collection: name.optional(),
    file: file.optional(),
    edit: editSchema.optional(),
    repeat: count.max(1_000_000).default(1),
    keepSpacing: z.boolean().default(false),
    /** Sends an envelope as it is, even to a topic that will wrap it again. */
    keepEnvelope: z.boolean().default(false),
    ...pace,
  }),
  /** Reads the destination into a file, and leaves the messages there. */
  'transfer.export': returning<ReadSummary>()('disturb', {
    ...place,
    file: targetFile,
    format: z.enum(['ndjson', 'csv']),
    where: z.string().optional(),
    max: count.optional(),
  }),

  'collections.list': returning<CollectionView[]>()('local', {}),
  /** From a selection, or from any file that replay takes. */
  'collections.save': returning<CollectionView>()('local', {
    name,
    ...choice,
    file: file.optional(),
  }),
  'collections.share': returning<null>()('local', { name, file: targetFile }),
  'collections.delete': returning<null>()('local', { name }),
}
