import type { Spelled } from '../bytes.ts'

/** What lies under the layers peeled so far. */
export interface Content {
  readonly bytes: Buffer
  readonly spelled: Spelled
  /** Absent for binary. Any BOM is left off. */
  readonly text?: string
  /** Undefined unless `text` is JSON. Only for recognising envelopes: its numbers may be rounded. */
  readonly parsed: unknown
}

export interface Layer {
  readonly name: string
  readonly inner: Buffer
  /** The id that a topic gave when it was published to, which every copy of that publish shares. */
  readonly id?: string
  /** What a handler does to remove this layer. */
  readonly step: string
  /** Puts edited content back inside. Absent where that would change more than the edit. */
  wrapper(): ((inner: Buffer) => Buffer) | undefined
}
