import type { TypedHeader } from './headers.ts'
import type { LeaseView } from './lease.ts'
import type { DeadLetterFacts } from './message.ts'

/** One line of the message table. */
export interface Row {
  /** Its place in the capture, from 0. It never changes, whatever the filter and order. */
  readonly row: number
  readonly id?: string
  readonly source?: string
  readonly partition?: string
  readonly position?: string
  readonly sentAt?: number
  readonly receiveCount?: number
  /** The body's true size in bytes; null when there is no body. */
  readonly size: number | null
  /** The start of the decoded body, on one line. */
  readonly preview: string
  readonly layers: readonly string[]
  /** The text at each requested column path; null where the message has none. */
  readonly cells: readonly (string | null)[]
  readonly flags: readonly RowFlag[]
  readonly lease?: LeaseView
}

export type RowFlag =
  | 'invalid'
  | 'redelivered'
  /** An earlier row has the same message id. */
  | 'repeat'
  | 'binary'
  | 'unreadable'
  /** It is back among the dead letters after a redrive. */
  | 'died-again'
  /** We deleted or moved it after it was peeked. */
  | 'removed'

export interface SchemaViolation {
  /** A path into the trigger input, such as `json.attendee.email`. */
  readonly path: string
  readonly message: string
  /** Where it lies in `MessageView.body.formatted`, in characters. */
  readonly offset: number
  readonly length: number
}

export interface BodyView {
  readonly size: number | null
  /** What was found under the layers. */
  readonly kind: 'json' | 'xml' | 'text' | 'binary' | 'empty' | 'none'
  readonly layers: readonly string[]
  /** The decoded content with only its whitespace changed; '' for binary. */
  readonly formatted: string
  /** The decoded content exactly. An edit starts from this. */
  readonly decoded: string
  /** The body as sent, or its base64 when it is not UTF-8. */
  readonly raw: string
  readonly rawEncoding: 'utf8' | 'base64'
  /** The texts above were cut for display. */
  readonly shortened: boolean
  /** Whether an edited `decoded` can be given its layers back. */
  readonly editable: boolean
  /** A repeated key, a wrong label, a limit that was reached. */
  readonly notices: readonly string[]
}

export interface MessageView {
  readonly row: number
  /** The trigger input, or the chosen shape, as indented JSON text. Never `JSON.parse` it for display. */
  readonly input: string
  readonly inputShortened: boolean
  /** Top-level members of `input` that we derived, and that a real handler does not get. */
  readonly derived: readonly string[]
  /** What a handler does to get from this shape to the decoded content. */
  readonly parseSteps: readonly string[]
  readonly body: BodyView
  readonly key?: string
  readonly headers: readonly TypedHeader[]
  readonly properties: readonly TypedHeader[]
  readonly id?: string
  readonly correlationId?: string
  readonly groupId?: string
  readonly partition?: string
  readonly position?: string
  readonly sentAt?: number
  readonly receiveCount?: number
  readonly redelivered?: boolean
  readonly deadLetter?: DeadLetterFacts
  readonly violations: readonly SchemaViolation[]
  readonly lease?: LeaseView
}

export interface Rendered {
  readonly text: string
  readonly misses: readonly { readonly expression: string; readonly explanation: string }[]
}
