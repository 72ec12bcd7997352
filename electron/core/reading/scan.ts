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
  const receive = capability(opened, 'receive')
  const isLong =
    !options.streaming &&
    Math.min(tally.about ?? 0, options.filtered ? Number.POSITIVE_INFINITY : options.wanted()) > LIMITS.heldMessages
  const ownSeconds = Math.min(isLong ? LONG_SCAN_SECONDS : SCAN_SECONDS, receive.visibility?.maxSeconds ?? 0)
  const visibilitySeconds = receive.visibility && (options.visibilitySeconds ?? ownSeconds)
  const holding = new Holding(receive, visibilitySeconds)
  try {
    let waitSeconds = options.waitSeconds ?? 0
    for (
      let page = FIRST_PAGE;
      options.wanted() > 0 && !tally.signal.aborted;
      page = Math.min(page * 2, LARGEST_PAGE)
    ) {
      const room = LIMITS.scannedMessages - holding.size
      if (room <= 0 || holding.bytes > LIMITS.scannedBytes) {
        const reason = `A scan holds at most ${numeral(LIMITS.scannedMessages)} messages or ${LIMITS.scannedBytes / 2 ** 30} GiB, and the rest were not examined.`
        tally.shortfall = { stopped: 'limit', reason }
        break
      }
      const streaming = options.streaming && !options.filtered
      const unfiltered = streaming ? options.wanted() : Math.min(options.wanted(), LARGEST_PAGE, room)
      const max = Math.min(
        options.filtered ? Math.min(page, room) : unfiltered,
        options.pageLimit ?? Number.POSITIVE_INFINITY,
      )
      const heldBefore = holding.size
      // What held back an earlier page may have passed.
      if (tally.shortfall?.stopped === 'cut-short') tally.shortfall = undefined
      const taken = await takePage(
        receive,
        { max, waitSeconds, visibilitySeconds, streaming },
        holding,
        tally,
        options,
        (batch) =>
          call.services.risks.saw(
            opened,
            batch.map(({ message }) => message),
          ),
      )
      await options.settled?.()
      // A short page is the end, unless what we did to it made way for more: a full window, or a FIFO group's head.
      const madeWay = streaming
        ? holding.size > heldBefore || tally.shortfall !== undefined
        : opened.endpoint.orderedGroups && holding.size < heldBefore + taken
      const isEnd = taken === 0 || (taken < max && !madeWay && holding.bytes <= LIMITS.scannedBytes)
      waitSeconds = isEnd ? (options.patienceSeconds?.() ?? 0) : 0
      if (isEnd && waitSeconds <= 0) break
    }
    if (options.wanted() > 0 && holding.size > 0) noteBlockedGroups(opened, tally)
    await options.beforeRelease?.(holding)
  } finally {
    await options.settled?.().catch(() => undefined)
    const { returned, stillHidden } = await holding.releaseAll()
    if (stillHidden > 0) {
      tally.unsettled += stillHidden
      tally.note(`${counted(stillHidden)} could not be released, and will return when the broker's timeout passes.`)
    }
    markReceived(call, opened, returned)
    if (tally.examined + returned.length > 0)
      call.services.risks.returned(
        opened,
        returned.map(({ message }) => message),
      )
  }
}

function noteBlockedGroups({ endpoint }: Opened, tally: Tally): void {
  const unreached = tally.about === undefined ? undefined : tally.about - tally.examined
  if (!endpoint.orderedGroups || tally.shortfall || tally.signal.aborted || (unreached ?? 1) <= 0) return
  const amount = unreached === undefined ? 'There may be more that' : `About ${counted(unreached)}`
  tally.cutShort(`${amount} could not be reached: in a FIFO group, a message that is held blocks those behind it.`)
}

export function markReceived({ services }: Call, { key }: Opened, deliveries: readonly Delivery[]): void {
  services.marks.add(
    'received',
    key,
    deliveries.map(({ message }) => identity(message)),
  )
}

/** Reads a take to its very end, whatever happens, so that nothing taken goes unaccounted for. */
async function takePage(
  receive: Receive,
  take: Parameters<Receive['take']>[0],
  holding: Holding,
  tally: Tally,
  options: ScanOptions,
  onTaken: (deliveries: readonly Delivery[]) => void,
): Promise<number> {
  const stop = new AbortController()
  const ctx = tally.until(stop.signal)
  let taken = 0
  let failure: { error: unknown } | undefined
  for await (const batch of receive.take(take, ctx)) {
    holding.add(batch)
    onTaken(batch)
    taken += batch.length
    if (failure || tally.signal.aborted || options.wanted() <= 0) continue
    try {
      await options.onBatch(batch, holding)
      tally.progress()
    } catch (error) {
      failure = { error }
    }
    const isFull = holding.bytes > LIMITS.scannedBytes || holding.size > LIMITS.scannedMessages
    if (failure || options.wanted() <= 0 || isFull) stop.abort()
  }
  if (failure) throw failure.error
  return taken
}
