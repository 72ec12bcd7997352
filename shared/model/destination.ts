export type DestinationKind = 'queue' | 'topic' | 'exchange' | 'stream' | 'subscription' | 'feed'

/** A count that the broker does not give is absent, never zero. */
export interface Stats {
  /** Messages waiting to be delivered, or stored in a log. */
  readonly depth?: number
  readonly inFlight?: number
  readonly delayed?: number
  readonly consumers?: number
  readonly oldestAgeSeconds?: number
}

export interface Destination extends Stats {
  /** What a user types to open it, unique within the connection. */
  readonly name: string
  readonly kind: DestinationKind
  /** Short facts for the list, such as `FIFO` or `quorum`. */
  readonly badges?: readonly string[]
  readonly deadLetterTo?: string
  readonly holdsDeadLetters?: boolean
}

/** One hop that messages take. The ends are destination names, or plain labels for what cannot be opened. */
export interface Route {
  readonly from: string
  readonly to: string
  readonly kind: 'binding' | 'subscription' | 'dead-letter' | 'consumer'
  readonly label?: string
}

/** Consumers, subscriptions, bindings, group lag: whatever the broker lists about a destination. */
export interface DetailTable {
  readonly title: string
  readonly columns: readonly string[]
  readonly rows: readonly (readonly string[])[]
}

export interface DestinationDetails {
  readonly settings: readonly { readonly name: string; readonly value: string }[]
  readonly tables: readonly DetailTable[]
  readonly routes: readonly Route[]
}

/** A way in which taking a message and returning it can lose it. */
export interface Risk {
  readonly explanation: string
  /** The most deliveries a message survives. Absent when the limit cannot be read. */
  readonly deliveryLimit?: number
}
