/** Something opened at first use, and opened anew for the next use once it has failed. */
export class OnDemand<T extends { readonly failure: unknown; close(): Promise<void> }> {
  readonly #open: () => Promise<T>
  #current: Promise<T | undefined> = Promise.resolve(undefined)

  constructor(open: () => Promise<T>) {
    this.#open = open
  }

  /** Callers are served in the order in which they ask. */
  get(): Promise<T> {
    const next = this.#current.then(async (existing) => {
      if (existing && !existing.failure) return existing
      await existing?.close()
      return this.#open()
    })
    this.#current = next.catch(() => undefined)
    return next
  }

  async close(): Promise<void> {
    await (await this.#current)?.close()
  }
}
