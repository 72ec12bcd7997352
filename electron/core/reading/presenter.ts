import { MASK } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Json } from '../../../shared/model/json.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Provider, Shape } from '../../providers/contract.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import type { ShownHandle } from '../payload/trigger-input.ts'
import type { Value } from '../payload/value.ts'

export interface Presentation {
  readonly shape?: string
  readonly partName?: string
  readonly includeHandles?: boolean
}

export interface Item {
  readonly message: Message
  /** The real one, present only while the message is held. */
  readonly handle?: ShownHandle
}

/** Presents messages as the trigger input or as a provider's shape, with handles masked unless asked for. */
export class Presenter {
  readonly #lens: Lens
  readonly #options: Presentation
  readonly shape: Shape | undefined

  constructor(provider: Pick<Provider, 'shapes'>, lens: Lens, options: Presentation) {
    this.#lens = lens
    this.#options = options
    const { shape = 'input' } = options
    this.shape = provider.shapes?.find(({ id }) => id === shape)
    if (this.shape || shape === 'input') return
    const known = ['input', ...(provider.shapes ?? []).map(({ id }) => id)]
    throw new Failure(
      'invalid-input',
      `There is no shape "${shape}" for ${lens.provider}.`,
      `Choose ${known.join(', ')}.`,
    )
  }

  handle({ handle }: Pick<Item, 'handle'>): ShownHandle | undefined {
    return handle && (this.#options.includeHandles ? handle : { kind: handle.kind, value: MASK })
  }

  inspect(item: Item): Inspected {
    return new Inspected(item.message, this.#lens, this.handle(item))
  }

  shaped(items: readonly Item[]): Json | undefined {
    return this.shape?.build(
      items.map((item) => ({ message: item.message, handle: this.handle(item)?.value ?? MASK })),
      { destination: this.#lens.destination, partName: this.#options.partName ?? 'msgprt0' },
    )
  }

  /** What a trigger would hand over: one event for all where the shape batches, or else one for each. */
  events<T extends Item>(items: readonly T[]): { items: readonly T[]; value: Value }[] {
    const groups = this.shape?.batches && items.length > 0 ? [items] : items.map((item) => [item])
    return groups.map((group) => ({ items: group, value: this.shaped(group) ?? this.inspect(group[0] as T).input }))
  }
}
