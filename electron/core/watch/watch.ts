import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { ReadSummary } from '../../../shared/commands/messages.ts'
import type { Tick } from '../../../shared/commands/watches.ts'
import { isFailure, PASSING_FAULTS } from '../../../shared/model/errors.ts'
import { pause } from '../../support/pause.ts'
import type { Call } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import { capability, openPlace } from '../places.ts'
import { allow } from '../policy.ts'
import { Presenter } from '../reading/presenter.ts'
import { beginRead } from '../reading/read.ts'
import type { Watch } from './poll.ts'
import { poll } from './poll.ts'
import { checkHandlerUrl } from './post.ts'
import { parseSchedule } from './schedule.ts'

/** Without it, a continuous watch would receive what it has just released, as fast as it could. */
const WAIT_AFTER_RELEASE_MS = 5_000
const WAIT_WHEN_IDLE_MS = 1_000

export async function watch(call: Call, input: ParsedInput<'watches.run'>): Promise<ReadSummary> {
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
      if (!isFailure(error, ...PASSING_FAULTS, 'too-large')) throw error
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
