import { z } from 'zod'
import type { Route, Stats } from '../model/destination.ts'
import type { CheckResults } from '../model/findings.ts'
import { count, file, name, place, placeSchema, returning } from './define.ts'

export interface DeadLetterGroup {
  readonly reason?: string
  readonly origin?: string
  readonly schemaFailure?: string
  readonly count: number
  /** The group's rows in the capture that was given, ready for `transfer.redrive`. */
  readonly rows: readonly number[]
  /** A filter that picks the group, where one can. */
  readonly where?: string
}

export interface Diagnosis extends CheckResults {
  readonly stats: Stats
  readonly examined: number
  readonly deadLetterGroups: readonly DeadLetterGroup[]
  readonly routes: readonly Route[]
  /** Markdown for a ticket. */
  readonly report: string
}

export interface Sighting {
  readonly connection: string
  readonly destination: string
  readonly capture: string
  readonly row: number
  readonly id?: string
  readonly sentAt?: number
  readonly receiveCount?: number
  readonly deadLetterReason?: string
  /** The path at which the id was found. */
  readonly foundAt: string
}

export const diagnosisCommands = {
  /** Receives nothing, unless `peek` is given. Messages come from `capture`, `file` or that peek. */
  'diagnose.run': returning<Diagnosis>()('read', {
    ...place,
    capture: name.optional(),
    file: file.optional(),
    peek: count.optional(),
    businessKey: name.optional(),
    /** The path of a number that should rise from message to message. */
    sequencePath: name.optional(),
    processingSeconds: z.number().positive().optional(),
    routingKey: z.string().optional(),
    schema: z.string().optional(),
    includeBodies: z.boolean().default(false),
  }),
  /** One id on one timeline, from every open capture, and from a peek at each of `places`. */
  'diagnose.follow': returning<{ sightings: Sighting[]; notes: string[] }>()('disturb', {
    id: name,
    places: z.array(placeSchema).default([]),
    peek: count.default(1_000),
  }),
}
