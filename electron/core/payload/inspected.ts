import type { Message } from '../../../shared/model/message.ts'
import { type Spelled, spell } from './bytes.ts'
import { type Decoded, decode } from './decode.ts'
import type { BinaryFormat } from './layers/binary-formats.ts'
import { searchText } from './search-text.ts'
import { type InputSource, type Origin, type ShownHandle, triggerInput } from './trigger-input.ts'
import type { ValueObject } from './value.ts'

/** Where messages come from, and how their bodies are to be read. */
export interface Lens extends Origin {
  readonly format?: BinaryFormat
}

/** A message with what is derived from it, each part worked out on first use. */
export class Inspected implements InputSource {
  readonly message: Message
  readonly origin: Lens
  readonly handle: ShownHandle | undefined
  #raw: Spelled | undefined
  #decoded: Decoded | undefined
  #input: ValueObject | undefined
  #searchText: string | undefined

  constructor(message: Message, lens: Lens, handle?: ShownHandle) {
    this.message = message
    this.origin = lens
    this.handle = handle
  }

  get raw(): Spelled | undefined {
    if (this.message.body) this.#raw ??= spell(this.message.body)
    return this.#raw
  }

  get decoded(): Decoded {
    this.#decoded ??= decode(this.message, this.origin.format, this.raw)
    return this.#decoded
  }

  get input(): ValueObject {
    this.#input ??= triggerInput(this)
    return this.#input
  }

  get searchText(): string {
    this.#searchText ??= searchText(this.message, this.decoded)
    return this.#searchText
  }
}
