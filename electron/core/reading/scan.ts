import { LIMITS } from '../../../shared/model/limits.ts'
import type { Delivery, Receive } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import { identity } from '../payload/identity.ts'
import { capability, type Opened } from '../places.ts'
import { counted, numeral } from '../wording.ts'
import { Holding } from './holding.ts'
import type { Tally } from './tally.ts'

/** Short, so that a crash hides messages only briefly; a long scan renews less often. */
export const SCAN_SECONDS = 30
const LONG_SCAN_SECONDS = 300
const FIRST_PAGE = 100
const LARGEST_PAGE = 5_000
const AT_LIMIT = `A scan holds at most ${numeral(LIMITS.scannedMessages)} messages or ${LIMITS.scannedBytes / 2 ** 30} GiB, and the rest were not examined.`

export interface ScanOptions {
  /** How many more messages the caller could use. The scan ends at 0. */
  wanted(): number
  /** The caller passes some over, so more are taken than it wants. */
  readonly filtered: boolean
  /** The caller settles what it wants as it goes. */
  readonly streaming: boolean
  readonly waitSeconds?: number
  /** Renewed for as long as the scan holds a message, and left to run once the caller drops it. */
  readonly visibilitySeconds?: number
  readonly pageLimit?: number
  /** Whatever it neither settles nor drops stays held until the scan ends, and is then released. */
  onBatch(deliveries: readonly Delivery[], holding: Holding): Promise<void>
  /** How much longer it is worth waiting at an empty queue, for messages that are known to be coming back. */
  patienceSeconds?(): number
  /** Runs when all has been taken, while it is still held. */
  beforeRelease?(holding: Holding): Promise<void>
  /** Waits for settling that `onBatch` began and did not await. */
  settled?(): Promise<void>
}

/** Receives each message once, by holding what has been passed over. The caller has made the risk check. */
export async function scan(call: Call, opened: Opened, tally: Tally, options: ScanOptions): Promise<void> {
  await new Scan(call, opened, tally, options).run()
}

export function markReceived({ services }: Call, { key }: Opened, deliveries: readonly Delivery[]): void {
  services.marks.add(
    'received',
    key,
    deliveries.map(({ message }) => identity(message)),
  )
}

class Scan {
  readonly #call: Call
  readonly #opened: Opened
  readonly #tally: Tally
  readonly #options: ScanOptions
  readonly #receive: Receive
  readonly #visibilitySeconds: number | undefined
  readonly #holding: Holding
  /** Nothing is passed over, so a prefetch window may apply. */
  readonly #streams: boolean

  constructor(call: Call, opened: Opened, tally: Tally, options: ScanOptions) {
    this.#call = call
    this.#opened = opened
    this.#tally = tally
    this.#options = options
    this.#receive = capability(opened, 'receive')
    const { visibility } = this.#receive
    this.#visibilitySeconds =
      visibility && (options.visibilitySeconds ?? Math.min(this.#ownSeconds(), visibility.maxSeconds))
    this.#holding = new Holding(this.#receive, this.#visibilitySeconds)
    this.#streams = options.streaming && !options.filtered
  }

  async run(): Promise<void> {
    try {
      await this.#takePages()
      this.#noteBlockedGroups()
      await this.#options.beforeRelease?.(this.#holding)
    } finally {
      await this.#options.settled?.().catch(() => undefined)
      await this.#release()
    }
  }

  get #wantsMore(): boolean {
    return this.#options.wanted() > 0 && !this.#tally.signal.aborted
  }

  #ownSeconds(): number {
    const { streaming, filtered, wanted } = this.#options
    const mostHeld = Math.min(this.#tally.about ?? 0, filtered ? Number.POSITIVE_INFINITY : wanted())
    return !streaming && mostHeld > LIMITS.heldMessages ? LONG_SCAN_SECONDS : SCAN_SECONDS
  }

  async #takePages(): Promise<void> {
    let waitSeconds = this.#options.waitSeconds ?? 0
    for (let page = 0; this.#wantsMore; page++) {
      if (this.#holding.size >= LIMITS.scannedMessages || this.#holding.bytes > LIMITS.scannedBytes) {
        this.#tally.shortfall = { stopped: 'limit', reason: AT_LIMIT }
        return
      }
      // What held back an earlier page may have passed.
      if (this.#tally.shortfall?.stopped === 'cut-short') this.#tally.shortfall = undefined
      const max = this.#pageSize(page)
      const heldBefore = this.#holding.size
      const taken = await this.#takePage(max, waitSeconds)
      await this.#options.settled?.()
      const isEnd = taken === 0 || (taken < max && !this.#explainsShortPage(taken, heldBefore))
      waitSeconds = isEnd ? (this.#options.patienceSeconds?.() ?? 0) : 0
      if (isEnd && waitSeconds <= 0) return
    }
  }

  /** A filter's pages start small, since an early match spares the rest a receive. */
  #pageSize(page: number): number {
    const { filtered, wanted, pageLimit = Number.POSITIVE_INFINITY } = this.#options
    if (this.#streams) return Math.min(wanted(), pageLimit)
    const room = LIMITS.scannedMessages - this.#holding.size
    return Math.min(filtered ? FIRST_PAGE * 2 ** page : wanted(), LARGEST_PAGE, room, pageLimit)
  }

  /** A short page is the end, unless we were in the way: with our own limit, a full window, or a FIFO group's head. */
  #explainsShortPage(taken: number, heldBefore: number): boolean {
    const { size, bytes } = this.#holding
    if (bytes > LIMITS.scannedBytes) return true
    if (this.#streams) return size > heldBefore || this.#tally.shortfall !== undefined
    return this.#opened.endpoint.orderedGroups === true && size < heldBefore + taken
  }

  /** Reads a take to its very end, whatever happens, so that nothing taken goes unaccounted for. */
  async #takePage(max: number, waitSeconds: number): Promise<number> {
    const holding = this.#holding
    const take = { max, waitSeconds, visibilitySeconds: this.#visibilitySeconds, streaming: this.#streams }
    const stop = new AbortController()
    let taken = 0
    let failure: { error: unknown } | undefined
    for await (const batch of this.#receive.take(take, this.#tally.until(stop.signal))) {
      holding.add(batch)
      this.#call.services.risks.saw(this.#opened, batch)
      taken += batch.length
      if (failure || !this.#wantsMore) continue
      try {
        await this.#options.onBatch(batch, holding)
        this.#tally.progress()
      } catch (error) {
        failure = { error }
      }
      const isOverfull = holding.bytes > LIMITS.scannedBytes || holding.size > LIMITS.scannedMessages
      if (failure || !this.#wantsMore || isOverfull) stop.abort()
    }
    if (failure) throw failure.error
    return taken
  }

  #noteBlockedGroups(): void {
    const { about, examined, shortfall } = this.#tally
    if (!this.#opened.endpoint.orderedGroups || !this.#wantsMore || this.#holding.size === 0 || shortfall) return
    if (about !== undefined && about <= examined) return
    const amount = about === undefined ? 'There may be more that' : `About ${counted(about - examined)}`
    this.#tally.cutShort(
      `${amount} could not be reached: in a FIFO group, a message that is held blocks those behind it.`,
    )
  }

  async #release(): Promise<void> {
    const { returned, stillHidden } = await this.#holding.releaseAll()
    if (stillHidden > 0) {
      this.#tally.unsettled += stillHidden
      this.#tally.note(
        `${counted(stillHidden)} could not be released, and will return when the broker's timeout passes.`,
      )
    }
    markReceived(this.#call, this.#opened, returned)
    if (this.#tally.examined + returned.length > 0) this.#call.services.risks.returned(this.#opened, returned)
  }
}
