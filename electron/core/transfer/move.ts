import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import type { Stats } from '../../../shared/model/destination.ts'
import { Failure, toProblem } from '../../../shared/model/errors.ts'
import type { Delivery, ItemResult } from '../../providers/contract.ts'
import { type Call, confirm } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import type { Lease } from '../leases/lease.ts'
import { compileEdit } from '../payload/edit.ts'
import { bodyHash } from '../payload/identity.ts'
import { capability, type Opened, openPlace, placeLabel, productionPoints, statsIfAny } from '../places.ts'
import { look } from '../reading/look.ts'
import { lensFor, Picker } from '../reading/picker.ts'
import { SCAN_SECONDS, scan } from '../reading/scan.ts'
import { counted } from '../wording.ts'
import { handOver } from './hand-over.ts'
import { InTransit } from './in-transit.ts'
import { Ledger, type Verb } from './ledger.ts'
import { Mover } from './mover.ts'
import { Pace } from './pace.ts'
import { checkedTarget, keepsNothing, originRouter } from './router.ts'
import { SelectedRows } from './selected-rows.ts'

export type MoveInput = ParsedInput<'transfer.redrive'>

export const MOVE: Verb = { done: 'Moved', planned: 'move', removes: true }
export const REDRIVE: Verb = { done: 'Redrove', planned: 'redrive', removes: true }

const FLEETING = 'The target keeps nothing: a message that no subscriber takes, or that a filter drops, is gone.'

interface Job {
  readonly input: MoveInput
  readonly source: Opened
  readonly ledger: Ledger
  readonly mover: Mover
  readonly picker: Picker
  readonly selected?: SelectedRows
}

/** A move, or without a target a redrive. Once anything has been sent, it ends in a report and not in an error. */
export async function move(call: Call, input: MoveInput, verb: Verb): Promise<TransferReport> {
  const source = await openPlace(call, input)
  capability(source, 'receive')
  const target = input.target && checkedTarget(await openPlace(call, input.target, { mustExist: true }))
  const ledger = new Ledger(call)
  if (input.handOver) return handOver(call, input, source, target, ledger)

  const destination = target ? placeLabel(target) : 'where they came from'
  const question = `${verb === MOVE ? 'Move' : 'Redrive'} messages from ${placeLabel(source)} to ${destination}?`
  const lens = lensFor(call, source)
  const selected = input.selection && (await SelectedRows.of(call, source, input.selection))
  if (input.edit?.content !== undefined && selected?.count !== 1) {
    throw new Failure(
      'invalid-input',
      'Edited content replaces exactly one selected message.',
      'Select one, or set fields instead.',
    )
  }
  const picker = selected
    ? new Picker(ledger.tally, selected.remaining, selected.accepts)
    : Picker.of(ledger.tally, lens, input)
  const isFleeting = target !== undefined && (await keepsNothing(call, target))
  const takesFromQueue = !input.dryRun && picker.max > 0
  const stats = takesFromQueue ? await statsIfAny(call, source) : {}
  if (!input.dryRun) {
    if (takesFromQueue) await checkRisk(call, source, target, picker, stats)
    confirm(call, question, [...productionPoints(source, target), ...(isFleeting ? [FLEETING] : [])])
  }

  const inTransit = new InTransit(call.services.store, source.key)
  const keepsOriginals = (input.edit || isFleeting) && !input.dryRun
  const mover = new Mover(call, {
    ...{ source, lens, ledger, question, inTransit },
    route: target ? () => target : await originRouter(call, source, input.connection),
    rules: {
      editor: input.edit && compileEdit(input.edit),
      onEdit: input.dryRun ? (before, after) => ledger.preview(before, after) : undefined,
      onNote: ledger.tally.note,
    },
    pace: new Pace(input.perSecond, call.signal),
    keep: keepsOriginals ? await prepareDelete(call, source, { what: 'the originals', explicit: true }) : undefined,
    onMoved(messages) {
      for (const message of messages) selected?.markRemoved(message)
      if (verb === REDRIVE) call.services.marks.add('redriven', source.key, messages.map(bodyHash))
    },
  })
  const job: Job = { input, source, ledger, mover, picker, selected }

  if (input.dryRun) {
    await rehearse(call, job)
    return ledger.report(verb, true, destination)
  }
  const earlier = inTransit.leftBehind()
  for (const { ids, count } of earlier.batches) ledger.mayBeDuplicated(ids, count)
  if (ledger.possibleDuplicates > 0)
    ledger.tally.note('An earlier run was cut off between sending and removing some messages.')
  // An empty batch that lasts the whole run, so that the next one knows of a crash at any moment.
  const ended = inTransit.begin([])
  try {
    await moveHeld(call, mover, selected?.held ?? [])
    if (takesFromQueue) await moveQueued(call, job, stats, earlier.batches.length > 0)
  } catch (error) {
    await mover.settled().catch(() => undefined)
    if (ledger.sent === 0 && ledger.possibleDuplicates === 0) throw error
    if (error instanceof Failure && error.code === 'needs-consent') throw error
    ledger.problem(toProblem(error))
  } finally {
    ended()
  }
  if (!ledger.halted) selected?.explain(ledger.tally)
  earlier.forget()
  return ledger.report(verb, false, destination)
}

/** A plain move returns only what fails, so it asks only once a message has come back to the brink. */
async function checkRisk(
  call: Call,
  source: Opened,
  target: Opened | undefined,
  picker: Picker,
  { depth }: Stats,
): Promise<void> {
  // Between providers, the question about losses is likely, and asking it returns the first messages.
  const mayAsk = target && target.connection.provider !== source.connection.provider && !call.consent.confirmed
  // With no count to go by, all of them are held before the first is sent.
  const holdsAll = depth === undefined
  const { risks } = call.services
  await (picker.filtered || mayAsk || holdsAll ? risks.check(call, source) : risks.checkIfNear(call, source))
}

/** Chosen rows are rehearsed on their captured copies, which costs no receive. */
async function rehearse(call: Call, { input, source, ledger, mover, picker }: Job): Promise<void> {
  const onMessages = async (messages: readonly Delivery['message'][]): Promise<void> => {
    const planned = await mover.plan(messages.map((message) => ({ message })))
    for (const loss of planned.flatMap(({ losses }) => losses)) ledger.losses.add(loss)
  }
  if (!input.selection) return look(call, source, ledger.tally, { picker, onMessages })
  for await (const { messages } of call.services.captures.read(call.caller, input.selection)) await onMessages(messages)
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
async function moveQueued(
  call: Call,
  { input, source, ledger, mover, picker }: Job,
  { depth, inFlight = 0 }: Stats,
  followsCrash: boolean,
): Promise<void> {
  const { tally } = ledger
  // What a crashed run was holding returns only when the broker's timeout passes.
  const mayReturn = capability(source, 'receive').visibility ? inFlight : 0
  const awaited = followsCrash ? mayReturn : 0
  const backBy = Date.now() + (SCAN_SECONDS + 1) * 1_000
  const hiddenSeconds = (): number => (awaited > 0 ? Math.ceil((backBy - Date.now()) / 1_000) : 0)
  if (awaited > 0) tally.note(`An earlier run was cut off; waiting up to ${SCAN_SECONDS} s for what it was holding.`)
  const bound = (depth ?? 0) + mayReturn
  tally.about = depth === undefined ? undefined : depth + awaited
  const pageLimit = input.perSecond && Math.ceil(input.perSecond * 5)
  const wanted = (): number =>
    ledger.isOver ? 0 : Math.min(picker.wanted(), bound ? bound - tally.examined : Number.POSITIVE_INFINITY)
  const common = { wanted, filtered: picker.filtered, settled: () => mover.settled() }

  if (bound === 0) {
    // With no count to go by, everything is held first, and only then moved.
    const collected: Delivery[] = []
    return scan(call, source, tally, {
      ...common,
      streaming: false,
      onBatch: async (batch) => void collected.push(...batch.filter(({ message }) => picker.takes(message))),
      async beforeRelease(holding) {
        for (let from = 0; from < collected.length && !ledger.isOver; from += 500) {
          await mover.move(collected.slice(from, from + 500), (deliveries) => holding.settle(deliveries, 'ack'))
        }
      },
    })
  }

  await scan(call, source, tally, {
    ...common,
    streaming: true,
    pageLimit,
    patienceSeconds: hiddenSeconds,
    onBatch: (batch, holding) =>
      mover.move(
        batch.filter(({ message }) => picker.takes(message)),
        (deliveries) => holding.settle(deliveries, 'ack'),
      ),
  })
  if (picker.filtered || ledger.isOver || picker.wanted() <= 0) return
  const after = await statsIfAny(call, source)
  const left = (after.depth ?? 0) - ledger.failed
  if (tally.examined >= bound && left > 0)
    tally.note(`The queue now counts about ${counted(left)} that came after the start; they stay.`)
}
