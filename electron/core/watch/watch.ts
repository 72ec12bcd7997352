import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { ReadSummary } from '../../../shared/commands/messages.ts'
import type { Tick } from '../../../shared/commands/watches.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { pause } from '../../support/pause.ts'
import type { Call } from '../call.ts'
import { type KeepForUndo, prepareDelete } from '../history/undo.ts'
import type { Lease } from '../leases/lease.ts'
import { writeJson } from '../payload/value.ts'
import { capability, openPlace } from '../places.ts'
import { allow } from '../policy.ts'
import { beginRead, type Read } from '../reading/read.ts'
import { hold } from '../reading/receive.ts'
import { Presenter } from '../reading/shapes.ts'
import { checkHandlerUrl, post } from './post.ts'
import { parseSchedule } from './schedule.ts'

type WatchInput = ParsedInput<'watches.run'>

/** Without it, a continuous watch would receive what it has just released, as fast as it could. */
const WAIT_AFTER_RELEASE_MS = 5_000
const WAIT_WHEN_IDLE_MS = 1_000
const LOGGED_RESULTS = 100

interface Watch {
  readonly input: WatchInput
  readonly presenter: Presenter
  readonly keep?: KeepForUndo
}

export async function watch(call: Call, input: WatchInput): Promise<ReadSummary> {
  const { risks, connections } = call.services
  const schedule = input.cron === null ? undefined : parseSchedule(input.cron)
  if (input.postTo) checkHandlerUrl(input.postTo)
  const read = await beginRead(call, input)
  capability(read.opened, 'receive')
  const { isNear } = await risks.check(call, read.opened)
  const deletes = input.outcome === 'ack' || input.postTo !== undefined
  const running: Watch = {
    input,
    presenter: new Presenter(read.opened.provider, read.lens, input),
    keep: deletes
      ? await prepareDelete(call, read.opened, { what: 'what this watch receives', explicit: true })
      : undefined,
  }
  // A yes in the window was given for the counts seen then; --accept-risk stands for the whole run.
  const standingYes = call.consent.risk === true && (isNear || call.caller.surface !== 'window')

  const ticks = input.ticks ?? Number.POSITIVE_INFINITY
  for (let number = 1; number <= ticks && !call.signal.aborted; number++) {
    // The first poll does not wait for the schedule, so that a mistake shows at once.
    if (schedule && number > 1) await pause((schedule.next(1)[0] ?? Number.POSITIVE_INFINITY) - Date.now(), call.signal)
    if (call.signal.aborted) break
    const at = Date.now()
    let tick: Tick
    try {
      const opened = await openPlace(call, input)
      allow(call.caller, connections.current(opened.connection), 'hold')
      if (number > 1) await risks.check(call, opened, standingYes)
      tick = { at, ...(await poll(call, { ...read, opened }, running)) }
    } catch (error) {
      if (call.signal.aborted) break
      if (!(error instanceof Failure) || !['unreachable', 'timeout', 'throttled', 'too-large'].includes(error.code))
        throw error
      tick = { at, received: 0, results: [], error: `${error.message} ${error.hint}` }
    }
    call.report({ type: 'tick', tick })
    if (number === ticks) break
    if (tick.results.some(({ outcome }) => outcome === 'released'))
      await pause(schedule ? 0 : WAIT_AFTER_RELEASE_MS, call.signal)
    else if (tick.received === 0 && !schedule) await pause(at + WAIT_WHEN_IDLE_MS - Date.now(), call.signal)
  }
  return read.finish()
}

/** Releases wait for the end of the tick, so that it receives each message once. */
async function poll(call: Call, read: Read, running: Watch): Promise<Omit<Tick, 'at'>> {
  const { leases } = call.services
  const { input } = running
  const all: Lease[] = []
  const answers = new Map<Lease, string>()
  try {
    while (all.length < input.maxPerTick && !call.signal.aborted) {
      const room = LIMITS.heldMessages - leases.heldBy(call.caller).length
      if (room <= 0 && all.length > 0) break
      const count = Math.min(input.batchSize, input.maxPerTick - all.length, Math.max(room, 1))
      const waitSeconds = all.length === 0 ? input.waitSeconds : 0
      const batch = await hold(call, read, {
        count,
        waitSeconds,
        visibilitySeconds: input.visibilitySeconds,
        autoExtend: false,
      })
      all.push(...batch)
      await handle(call, batch, running, answers)
      if (batch.length < count) break
    }
  } finally {
    const unsettled = all.filter(({ state }) => state === 'held')
    if (input.outcome === 'release' || input.outcome === 'ack') await leases.settle(unsettled, 'release')
    if (input.outcome === 'leave') leases.leave(unsettled)
  }
  const outcome = ({ state }: Lease): string =>
    state === 'acked' ? 'acknowledged' : state === 'held' && input.outcome === 'leave' ? 'left to time out' : state
  return {
    received: all.length,
    results: all
      .slice(0, LOGGED_RESULTS)
      .map((lease) => ({ id: lease.messageId, answer: answers.get(lease), outcome: outcome(lease) })),
  }
}

async function handle(
  call: Call,
  batch: readonly Lease[],
  { input, presenter, keep }: Watch,
  answers: Map<Lease, string>,
): Promise<void> {
  const items = batch.flatMap((lease) =>
    lease.delivery ? [{ message: lease.delivery.message, handle: lease.delivery.handle, lease }] : [],
  )
  const acknowledge = async (accepted: typeof items): Promise<void> => {
    const live = accepted.filter(({ lease, message }) => lease.state === 'held' && !message.unreadable)
    keep?.(live.map(({ message }) => message))
    await call.services.leases.settle(
      live.map(({ lease }) => lease),
      'ack',
    )
  }
  if (!input.postTo)
    return input.outcome === 'ack' ? acknowledge(items.filter(({ lease }) => !lease.isBlank)) : undefined

  const failedGroups = new Set<string | undefined>()
  for (const event of presenter.events(items)) {
    const [first] = event.items
    // As with a real trigger, a failure holds back the rest of its FIFO group.
    if (
      !first ||
      call.signal.aborted ||
      (first.lease.opened.endpoint.orderedGroups && failedGroups.has(first.message.groupId))
    )
      continue
    const timeout = AbortSignal.timeout(Math.max(0, first.lease.expiresAt - Date.now()))
    const ids = event.items.map(({ message }) => message.id)
    const answer = await post(input.postTo, writeJson(event.value), ids, AbortSignal.any([call.signal, timeout]))
    for (const { lease, message } of event.items) {
      answers.set(lease, answer.text)
      if (answer.refused.has(message.id)) failedGroups.add(message.groupId)
    }
    await acknowledge(event.items.filter(({ message }) => !answer.refused.has(message.id)))
  }
}
