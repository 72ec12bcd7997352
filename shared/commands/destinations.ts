import { z } from 'zod'
import type { Destination, DestinationDetails, DestinationKind, Stats } from '../model/destination.ts'
import type { SendField } from '../providers/manifest.ts'
import type { Decoder } from './define.ts'
import { connection, decoderSchema, name, place, returning } from './define.ts'

export interface Preferences {
  readonly starred?: boolean
  /** JSON Schema text that the decoded content should satisfy. */
  readonly schema?: string
  readonly decoder?: Decoder
  /** Trigger-input paths pinned as columns. */
  readonly columns?: string[]
  /** The path of the value that makes a message unique to the business, such as `json.registrationId`. */
  readonly businessKey?: string
}

export interface DestinationList {
  /** What the broker lists, and the names that were starred, imported or opened before. */
  readonly destinations: readonly (Destination & { readonly starred: boolean })[]
  /** Why the broker's list is missing, when destinations can only be opened by name. */
  readonly unlisted?: string
  readonly at: number
}

/** What can be done with a destination. An absent member cannot. */
export interface DestinationView {
  readonly name: string
  readonly kind: DestinationKind
  readonly peek?: { readonly cost: string; readonly positioned: boolean }
  readonly tail?: { readonly creates?: string; readonly positioned: boolean }
  readonly receive?: {
    readonly releaseScope: 'message' | 'batch'
    readonly timer: 'broker' | 'ours'
    readonly defaultSeconds: number
    readonly maxSeconds: number
    readonly deadLetterTo?: string
  }
  readonly send: boolean
  readonly purge: boolean
  readonly webhook: boolean
  readonly handOver: boolean
  readonly actions: readonly {
    readonly name: string
    readonly label: string
    readonly effect: 'write' | 'destroy'
    readonly fields: readonly SendField[]
  }[]
  readonly shapes: readonly { readonly id: string; readonly label: string }[]
  readonly preferences: Preferences
}

export interface StatsReading {
  readonly name: string
  /** Absent when the broker gave none. */
  readonly stats?: Stats
  readonly at: number
}

export const destinationCommands = {
  'destinations.list': returning<DestinationList>()('read', { connection }),
  /** Receives nothing. */
  'destinations.open': returning<DestinationView>()('read', place),
  'destinations.stats': returning<StatsReading[]>()('read', {
    connection,
    destinations: z.array(name).max(200),
    thorough: z.boolean().default(false),
  }),
  'destinations.describe': returning<DestinationDetails>()('read', place),
  /** Changes the preferences that are given; null removes one. Open captures follow. */
  'destinations.configure': returning<Preferences>()('local', {
    ...place,
    starred: z.boolean().optional(),
    schema: z.string().nullish(),
    decoder: decoderSchema.nullish(),
    columns: z.array(name).nullish(),
    businessKey: name.nullish(),
  }),
  'destinations.purge': returning<{ about?: number; dryRun: boolean }>()('destroy', {
    ...place,
    dryRun: z.boolean().default(false),
  }),
}
