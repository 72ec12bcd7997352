import { type Call, confirm } from '../call.ts'

/** A yes covers the losses that were named with the question. One given beforehand, as by `--yes`, covers any. */
export class LossConsent {
  readonly #call: Call
  readonly #transfer: string
  readonly #named: ReadonlySet<string> | undefined

  constructor(call: Call, transfer: string) {
    this.#call = call
    this.#transfer = transfer
    this.#named = call.caller.namedLosses.get(transfer)
    call.caller.namedLosses.delete(transfer)
  }

  covers(losses: readonly string[]): boolean {
    return losses.every((loss) => this.#call.consent.confirmed && (this.#named?.has(loss) ?? true))
  }

  /** Returns only if nothing needs asking. */
  require(question: string, losses: readonly string[], otherPoints: readonly string[]): void {
    if (this.covers(losses) && (otherPoints.length === 0 || this.#call.consent.confirmed)) return
    this.#call.caller.namedLosses.set(this.#transfer, new Set([...(this.#named ?? []), ...losses]))
    confirm({ ...this.#call, consent: {} }, question, [...otherPoints, ...losses])
  }
}
