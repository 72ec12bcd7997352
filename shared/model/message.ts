import type { TypedHeader } from './headers.ts'
import type { JsonObject } from './json.ts'

/** Properties that mean the same on every broker that has them. A provider may add names of its own. */
export const PROPERTY = {
  contentType: 'contentType',
  contentEncoding: 'contentEncoding',
  persistent: 'persistent',
  priority: 'priority',
  ttlMs: 'ttlMs',
  delaySeconds: 'delaySeconds',
  deduplicationId: 'deduplicationId',
  replyTo: 'replyTo',
  subject: 'subject',
} as const

/** What a sender decides about a message. */
export interface Outgoing {
  /** `null` is no body at all (a tombstone), which differs from an empty one. */
  readonly body: Uint8Array | null
  readonly key?: Uint8Array
  /** The application's headers, in order, repeats included. */
  readonly headers: readonly TypedHeader[]
  /** The protocol's own fields, named as in `PROPERTY` or the manifest's `sendFields`. */
  readonly properties: readonly TypedHeader[]
  readonly correlationId?: string
  readonly groupId?: string
}

export interface DeadLetterFacts {
  /** The destination that a redrive returns the message to. */
  readonly origin?: string
  readonly reason?: string
  readonly count?: number
  readonly at?: number
}

export interface Message extends Outgoing {
  readonly id?: string
  /** Where the message was published, when that is narrower than what was opened (a wildcard's match). */
  readonly source?: string
  readonly sentAt?: number
  /** How often the broker has delivered it, this delivery included. */
  readonly deliveries?: number
  readonly redelivered?: boolean
  /** The partition or shard that `position` counts within. */
  readonly partition?: string
  readonly position?: string
  readonly deadLetter?: DeadLetterFacts
  /** Why `body` is not the whole payload. Such a message is never copied, and never passed off as empty. */
  readonly unreadable?: string
  /** JSON text that only the provider could decode, through a schema registry for example. */
  readonly decoded?: { readonly layers: readonly string[]; readonly json: string }
  /** The provider's own fields in their own spelling. It holds no handle, and the core never reads it. */
  readonly native: JsonObject
}

/** A stretch of a live feed that was not seen. */
export interface Gap {
  readonly from: number
  readonly to: number
  readonly missed?: number
  readonly reason: string
}

/** Where a read of a log begins. */
export type Start =
  | { readonly kind: 'earliest' }
  | { readonly kind: 'latest' }
  | { readonly kind: 'last'; readonly count: number }
  | { readonly kind: 'time'; readonly at: number }
  /** At this position, inclusive, in every partition or in the one named. */
  | { readonly kind: 'position'; readonly position: string; readonly partition?: string }
  /** Just after these positions, keyed by partition ('' where there are none); other partitions use `otherwise`. */
  | { readonly kind: 'after'; readonly positions: Readonly<Record<string, string>>; readonly otherwise: Start }
