import { z } from 'zod'
import type { MessageView, Rendered, Row } from '../model/capture.ts'
import { count, name, place, presentation, returning, selection, targetFile } from './define.ts'

const capture = name
const row = z.int().nonnegative()

export interface CaptureCounts {
  readonly total: number
  /** Rows that pass the current filter. */
  readonly matched: number
}

export interface Histogram {
  readonly from: number
  readonly bucketMs: number
  readonly counts: readonly number[]
}

const viewSchema = z.object({
  where: z.string().default(''),
  /** By a trigger-input path, or `size`. */
  sort: z.object({ path: name, descending: z.boolean() }).optional(),
  /** `sentAt` from inclusive to exclusive, as picked on the histogram. */
  between: z.object({ from: z.number(), to: z.number() }).optional(),
  onlyInvalid: z.boolean().default(false),
})
export type View = z.output<typeof viewSchema>

/** A capture is the temporary local copy of what was read. Nothing here touches a broker. */
export const captureCommands = {
  'captures.open': returning<{ capture: string }>()('local', place),
  /** Releases its leases too. */
  'captures.close': returning<null>()('local', { capture }),
  /**
   * Sets the filter and order, which also apply to rows that arrive later. Rows can be read while it runs, and a newer
   * view replaces it. A time without an offset in `where` is in the local zone.
   */
  'captures.view': returning<CaptureCounts>()('local', { capture, ...viewSchema.shape }),
  'captures.rows': returning<CaptureCounts & { rows: Row[]; cutShort?: string }>()('local', {
    capture,
    offset: row,
    count: count.max(1_000),
    columns: z.array(name).default([]),
  }),
  'captures.message': returning<MessageView>()('local', { capture, row, ...presentation }),
  /** Part of the raw body, in base64, for the hex view. */
  'captures.bytes': returning<string>()('local', { capture, row, offset: row, length: count.max(1_048_576) }),
  'captures.saveBody': returning<null>()('local', { capture, row, file: targetFile }),
  /** The selected messages as whole JSON text, for copying: one event where the shape batches, else one a line. */
  'captures.copy': returning<string>()('local', { selection, ...presentation }),
  'captures.render': returning<Rendered>()('local', { capture, row, template: z.string(), ...presentation }),
  /** Paths for autocomplete, without the `input.` prefix: of one row, or else of a sample of the capture. */
  'captures.paths': returning<{ path: string; sample: string }[]>()('local', {
    capture,
    row: row.optional(),
    ...presentation,
  }),
  'captures.histogram': returning<Histogram | null>()('local', { capture, buckets: count.max(500) }),
  /** Each distinct `source` with its count, for a topic tree. */
  'captures.sources': returning<{ source: string; count: number }[]>()('local', { capture }),
  'captures.inferSchema': returning<string>()('local', { selection }),
  'captures.export': returning<{ count: number; cutShort?: string }>()('local', {
    selection,
    file: targetFile,
    format: z.enum(['ndjson', 'csv']),
    columns: z.array(name).default([]),
  }),

  'filters.list': returning<{ name: string; where: string }[]>()('local', {}),
  'filters.save': returning<null>()('local', { name, where: name }),
  'filters.delete': returning<null>()('local', { name }),
}
