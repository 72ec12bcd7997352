import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { Tick } from '../../../shared/commands/watches.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Call } from '../call.ts'
import type { KeepForUndo } from '../history/undo.ts'
import type { Lease } from '../leases/lease.ts'
import { writeJson } from '../payload/value.ts'
import { hold } from '../reading/hold.ts'
import type { Item, Presenter } from '../reading/presenter.ts'
import type { Read } from '../reading/read.ts'
import { post } from './post.ts'

const LOGGED_RESULTS = 100

export interface Watch {
  readonly input: ParsedInput<'watches.run'>
  readonly presenter: Presenter
  readonly keep?: KeepForUndo
}

interface Held extends Item {
  readonly lease: Lease
}

/** Releases wait for the end of the tick, so that it receives each message once. */
export async function poll(call: Call, read: Read, running: Watch): Promise<Omit<Tick, 'at'>> {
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
      const items = batch.flatMap((lease) =>
        lease.delivery ? [{ message: lease.delivery.message, handle: lease.delivery.handle, lease }] : [],
      )
      if (input.postTo) await postEach(call, running, input.postTo, items, answers)
      else if (input.outcome === 'ack')
        await acknowledge(
          call,
          running,
          items.filter(({ lease }) => !lease.isBlank),
        )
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

async function acknowledge(call: Call, { keep }: Watch, items: readonly Held[]): Promise<void> {
  const live = items.filter(({ lease, message }) => lease.state === 'held' && !message.unreadable)
  keep?.(live.map(({ message }) => message))
  await call.services.leases.settle(
    live.map(({ lease }) => lease),
    'ack',
  )
}

async function postEach(
  call: Call,
  running: Watch,
  url: string,
  items: readonly Held[],
  answers: Map<Lease, string>,
): Promise<void> {
  const failedGroups = new Set<string | undefined>()
  for (const event of running.presenter.events(items)) {
    if (call.signal.aborted) return
    const first = event.items[0] as Held
    // As with a real trigger, a failure holds back the rest of its FIFO group.
    if (first.lease.opened.endpoint.orderedGroups && failedGroups.has(first.message.groupId)) continue
    const timeout = AbortSignal.timeout(Math.max(0, first.lease.expiresAt - Date.now()))
    const ids = event.items.map(({ message }) => message.id)
    const answer = await post(url, writeJson(event.value), ids, AbortSignal.any([call.signal, timeout]))
    for (const { lease, message } of event.items) {
      answers.set(lease, answer.text)
      if (answer.refused.has(message.id)) failedGroups.add(message.groupId)
    }
    await acknowledge(
      call,
      running,
      event.items.filter(({ message }) => !answer.refused.has(message.id)),
    )
  }
}
