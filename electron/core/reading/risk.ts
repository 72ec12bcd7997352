import { Failure } from '../../../shared/model/errors.ts'
import type { Documents, Store } from '../../platform/store.ts'
import type { Delivery } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import { capability, type Opened } from '../places.ts'

/** Where the limit cannot be read. Below any broker's default. */
const ASSUMED_LIMIT = 5

interface Standing {
  accepted: boolean
  /** The highest delivery count in the latest look that saw any. */
  highestSeen?: number
  isFreshLook: boolean
}

/** The one check before any command that takes messages and may return them. */
export class RiskLedger {
  readonly #places = new Map<string, Standing>()
  /** The highest count among the messages last returned to each place, by any process. */
  readonly #returned: Documents<number>

  constructor(store: Store) {
    this.#returned = store.documents('returned')
  }

  /** For a command that returns a message only when something fails, as it may do run after run. */
  async checkIfNear(call: Call, opened: Opened): Promise<void> {
    const highest = this.#returned.get(opened.key)
    if (highest === undefined) return
    const risks = await capability(opened, 'receive').risks(call)
    if (risks.some(({ deliveryLimit = ASSUMED_LIMIT }) => highest >= deliveryLimit - 1)) await this.check(call, opened)
  }

  returned({ key }: Opened, returned: readonly Delivery[]): void {
    const highest = returned.reduce((most, { message }) => Math.max(most, message.deliveries ?? 0), 0)
    if (highest > 0) this.#returned.set(key, highest)
    else this.#returned.delete(key)
  }

  /** Says whether a seen message is within one receive of the limit. */
  async check(call: Call, opened: Opened, accepted = call.consent.risk): Promise<{ isNear: boolean }> {
    const standing = this.#standing(opened)
    standing.isFreshLook = true
    const risks = opened.connection.kind === 'sandbox' ? [] : await capability(opened, 'receive').risks(call)
    if (risks.length === 0) return { isNear: false }

    const limits = risks.flatMap((risk) => risk.deliveryLimit ?? [])
    const deliveryLimit = limits.length ? Math.min(...limits) : undefined
    const highestSeen = standing.highestSeen ?? this.#returned.get(opened.key)
    const isNear = deliveryLimit !== undefined && highestSeen !== undefined && highestSeen >= deliveryLimit - 1
    standing.accepted ||= accepted === true
    if (accepted || (standing.accepted && !isNear)) return { isNear }

    const seen = highestSeen === undefined ? [] : [`The highest count seen so far is ${highestSeen}.`]
    const hints = {
      window: 'Go on only if you accept that.',
      cli: 'To go on anyway, add --accept-risk.',
      agent: 'Only the user can accept that, by starting "queuelens mcp" with --accept-risk.',
    }
    const message = [...risks.map((risk) => risk.explanation), ...seen].join(' ')
    throw new Failure('needs-consent', message, hints[call.caller.surface], {
      kind: 'risk',
      deliveryLimit,
      highestSeen,
    })
  }

  saw(opened: Opened, taken: readonly Delivery[]): void {
    const standing = this.#standing(opened)
    for (const { message } of taken) {
      const { deliveries } = message
      if (deliveries === undefined) continue
      standing.highestSeen = standing.isFreshLook ? deliveries : Math.max(standing.highestSeen ?? 0, deliveries)
      standing.isFreshLook = false
    }
  }

  #standing({ key }: Opened): Standing {
    const standing = this.#places.get(key) ?? { accepted: false, isFreshLook: true }
    this.#places.set(key, standing)
    return standing
  }
}
