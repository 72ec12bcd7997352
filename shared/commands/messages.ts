import { z } from 'zod'
import { typedHeaderSchema } from '../model/headers.ts'
import type { LeaseResult, LeaseView } from '../model/lease.ts'
import { count, decoderSchema, name, place, presentation, returning, selection, start } from './define.ts'

/** Where a read puts its messages: into `capture`, or without one, as lines to the caller. */
export const readOutput = {
  capture: name.optional(),
  ...presentation,
  template: z.string().optional(),
  /** A line a person can read, in place of JSON. */
  brief: z.boolean().optional(),
  /** JSON Schema text; failures are counted in `invalid`. */
  schema: z.string().optional(),
  decoder: decoderSchema.optional(),
}
export type ReadOutput = z.output<z.ZodObject<typeof readOutput>>

export interface ReadSummary {
  readonly delivered: number
  readonly examined: number
  /** The destination's depth when the read began. */
  readonly about?: number
  readonly stopped: 'end' | 'max' | 'limit' | 'cancelled' | 'cut-short'
  readonly invalid: number
  /** Messages that could not be settled as asked. */
  readonly unsettled: number
  /** "Examined 400 of about 450" and why it stopped, in a line. */
  readonly summary: string
  readonly notes: readonly string[]
}

const where = z.string().optional()

export const messageCommands = {
  'messages.peek': returning<ReadSummary>()('disturb', {
    ...place,
    ...readOutput,
    max: count.default(100),
    where,
    start: start.optional(),
  }),
  /** With `hold`, each message gets a lease. Any other `afterwards` settles it once it has been written out. */
  'messages.receive': returning<ReadSummary & { leases: LeaseView[] }>()('hold', {
    ...place,
    ...readOutput,
    /** Absent means all there are. */
    max: count.optional(),
    where,
    visibilitySeconds: count.optional(),
    waitSeconds: z.int().min(0).max(3_600).default(0),
    autoExtend: z.boolean().default(false),
    afterwards: z.enum(['hold', 'release', 'leave', 'ack', 'dead-letter']).default('hold'),
  }),
  /** Runs until cancelled. Without `start`, a log resumes where the last tail left off, or else at its end. */
  'messages.tail': returning<ReadSummary>()('read', {
    ...place,
    ...readOutput,
    max: count.optional(),
    where,
    start: start.optional(),
  }),
  'messages.send': returning<{ id?: string; note?: string }>()('write', {
    ...place,
    /** null sends no body at all. */
    body: z.string().nullable(),
    bodyEncoding: z.enum(['utf8', 'base64']).default('utf8'),
    key: z.string().optional(),
    headers: z.array(typedHeaderSchema).default([]),
    /** Values for the manifest's `sendFields`, as text. */
    fields: z.record(z.string(), z.string()).default({}),
    correlationId: name.optional(),
    groupId: name.optional(),
  }),
  /** Deletes peeked rows by receiving again, and held ones through their leases. */
  'messages.delete': returning<{ deleted: number; failed: number; notes: string[] }>()('destroy', {
    ...place,
    selection,
  }),
  'messages.act': returning<{ done: number; failures: string[] }>()('write', {
    ...place,
    /** The rows to act on; or else `ids`, which are looked for by browsing. */
    selection: selection.optional(),
    ids: z.array(name).optional(),
    action: name,
    values: z.record(z.string(), z.string()).default({}),
  }),

  /** The caller's leases in this capture, ended ones included. */
  'leases.list': returning<LeaseView[]>()('local', { capture: name.optional() }),
  /** Where release frees a whole batch, the results name every lease that it freed. */
  'leases.settle': returning<LeaseResult[]>()('destroy', {
    leases: z.array(name).min(1),
    outcome: z.enum(['ack', 'release', 'dead-letter']),
  }),
  'leases.extend': returning<LeaseResult[]>()('hold', {
    leases: z.array(name).min(1),
    seconds: count.optional(),
    autoExtend: z.boolean().optional(),
  }),
  'leases.reveal': returning<{ kind: string; value: string }>()('local', { lease: name }),

  /** Runs until cancelled, reporting `listening`, `request` and `subscription`. */
  'webhook.listen': returning<ReadSummary>()('read', {
    ...place,
    ...readOutput,
    host: name.default('127.0.0.1'),
    /** By default, a port that is always the same for this connection. */
    port: z.int().min(0).max(65_535).optional(),
    publicBaseUrl: z.url().optional(),
    status: z.int().min(200).max(599).default(200),
    subscribe: z.boolean().default(false),
    unsubscribeOnStop: z.boolean().default(false),
  }),
  /** Changes the running listener of this destination. */
  'webhook.control': returning<null>()('read', {
    ...place,
    status: z.int().min(200).max(599).optional(),
    subscribed: z.boolean().optional(),
  }),
}
