import type { Stats } from '../../../shared/model/destination.ts'
import { isFailure, toProblem } from '../../../shared/model/errors.ts'
import type { Delivery, ItemResult } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import type { Lease } from '../leases/lease.ts'
import type { Opened } from '../places.ts'
import { capability, statsIfAny } from '../places.ts'
import type { Picker } from '../reading/picker.ts'
import { SCAN_SECONDS, scan } from '../reading/scan.ts'
import { counted } from '../wording.ts'
import type { InTransit } from './in-transit.ts'
import type { Ledger } from './ledger.ts'
import type { MoveInput } from './move.ts'
import type { Mover } from './mover.ts'
import type { SelectedRows } from './selected-rows.ts'

/** With no count to go by, messages are moved in slices of this many. */
const SLICE = 500

export interface MoveJob {
  readonly input: MoveInput
  readonly source: Opened
  /** The source's counts at the start. */
  readonly stats: Stats
  readonly ledger: Ledger
  readonly mover: Mover
  readonly picker: Picker
  readonly selected?: SelectedRows
  readonly inTransit: InTransit
}

/** Feeds the mover. Once anything has been sent, a failure goes into the report and is not thrown. */
export async function carryOut(call: Call, job: MoveJob): Promise<void> {
  const { ledger, mover, picker, selected, inTransit } = job
  const earlier = inTransit.leftBehind()
  for (const { ids, count } of earlier.batches) ledger.mayBeDuplicated(ids, count)
  if (ledger.possibleDuplicates > 0)
    ledger.tally.note('An earlier run was cut off between sending and removing some messages.')
  // An empty batch that lasts the whole run, so that the next one knows of a crash at any moment.
  const ended = inTransit.begin([])
  try {
    await moveHeld(call, mover, selected?.held ?? [])
    if (picker.max > 0) await moveQueued(call, job, earlier.batches.length > 0)
  } catch (error) {
    await mover.settled().catch(() => undefined)
    if ((ledger.sent === 0 && ledger.possibleDuplicates === 0) || isFailure(error, 'needs-consent')) throw error
    ledger.problem(toProblem(error))
  } finally {
    ended()
  }
  if (!ledger.halted) selected?.explain(ledger.tally)
  earlier.forget()
}

async function moveHeld({ services }: Call, mover: Mover, leases: readonly Lease[]): Promise<void> {
  const byDelivery = new Map(leases.flatMap((lease) => (lease.delivery ? [[lease.delivery, lease] as const] : [])))
  await mover.move([...byDelivery.keys()], async (deliveries) => {
    const chosen = deliveries.map((delivery) => byDelivery.get(delivery) as Lease)
    const errors = new Map((await services.leases.settle(chosen, 'ack')).map(({ lease, error }) => [lease, error]))
    return chosen.map(({ id }): ItemResult => {
      const error = errors.get(id)
      return error ? { ok: false, error } : { ok: true }
    })
  })
  await mover.settled()
}

/** Takes no more than the queue held at the start, so it ends even where its own copies come back to it. */
async function moveQueued(call: Call, job: MoveJob, followsCrash: boolean): Promise<void> {
  const { input, source, stats, ledger, mover, picker } = job
  const { tally } = ledger
  // What a crashed run was holding returns only when the broker's timeout passes.
  const mayReturn = capability(source, 'receive').visibility ? (stats.inFlight ?? 0) : 0
  const awaited = followsCrash ? mayReturn : 0
  const bound = (stats.depth ?? 0) + mayReturn
  tally.about = stats.depth === undefined ? undefined : stats.depth + awaited
  if (bound === 0) return holdAllThenMove(call, job)

  if (awaited > 0) tally.note(`An earlier run was cut off; waiting up to ${SCAN_SECONDS} s for what it was holding.`)
  const backBy = Date.now() + (SCAN_SECONDS + 1) * 1_000
  await scan(call, source, tally, {
    wanted: () => (ledger.isOver ? 0 : Math.min(picker.wanted(), bound - tally.examined)),
    filtered: picker.filtered,
    streaming: true,
    pageLimit: input.perSecond && Math.ceil(input.perSecond * 5),
    patienceSeconds: () => (awaited > 0 ? Math.ceil((backBy - Date.now()) / 1_000) : 0),
    settled: () => mover.settled(),
    onBatch: (batch, holding) => mover.move(picker.among(batch), (deliveries) => holding.settle(deliveries, 'ack')),
  })
  if (picker.filtered || ledger.isOver || picker.wanted() <= 0 || tally.examined < bound) return
  const left = ((await statsIfAny(call, source)).depth ?? 0) - ledger.failed
  if (left > 0) tally.note(`The queue now counts about ${counted(left)} that came after the start; they stay.`)
}

/** With no count to go by, only holding everything first tells the originals from their own copies. */
function holdAllThenMove(call: Call, { source, ledger, mover, picker }: MoveJob): Promise<void> {
  const collected: Delivery[] = []
  return scan(call, source, ledger.tally, {
    wanted: () => (ledger.isOver ? 0 : picker.wanted()),
    filtered: picker.filtered,
    streaming: false,
    settled: () => mover.settled(),
    onBatch: async (batch) => void collected.push(...picker.among(batch)),
    async beforeRelease(holding) {
      for (let from = 0; from < collected.length && !ledger.isOver; from += SLICE) {
        await mover.move(collected.slice(from, from + SLICE), (deliveries) => holding.settle(deliveries, 'ack'))
      }
    },
  })
}
