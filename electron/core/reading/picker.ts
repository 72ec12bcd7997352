import type { Decoder } from '../../../shared/commands/define.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Delivery } from '../../providers/contract.ts'
import { compileFilter } from '../filter/match.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import type { Tally } from './tally.ts'

export interface Choice {
  readonly where?: string
  readonly max?: number
  readonly decoder?: Decoder
}

/** Chooses the messages of a read by its filter and its `max`, and counts them. */
export class Picker {
  readonly #tally: Tally
  readonly #accepts: ((message: Message) => boolean) | undefined
  readonly max: number

  constructor(tally: Tally, max: number | undefined, accepts?: (message: Message) => boolean) {
    this.#tally = tally
    this.#accepts = accepts
    this.max = max ?? Number.POSITIVE_INFINITY
  }

  static of(tally: Tally, lens: Lens, { where, max }: Choice): Picker {
    const matches = compileFilter(where)
    return new Picker(tally, max, matches && ((message) => matches(new Inspected(message, lens))))
  }

  get filtered(): boolean {
    return this.#accepts !== undefined
  }

  readonly wanted = (): number => this.max - this.#tally.delivered

  readonly takes = (message: Message): boolean => {
    if (this.wanted() <= 0) return false
    this.#tally.examined++
    if (this.#accepts?.(message) === false) return false
    this.#tally.delivered++
    return true
  }

  among(deliveries: readonly Delivery[]): Delivery[] {
    return deliveries.filter(({ message }) => this.takes(message))
  }
}
