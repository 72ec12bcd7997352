import { Failure } from '../../../shared/model/errors.ts'
import type { LeaseResult } from '../../../shared/model/lease.ts'
import type { Call, HandlersOf } from '../call.ts'
import { type KeepForUndo, prepareDelete } from '../history/undo.ts'
import { type Lease, leaseView } from '../leases/lease.ts'
import { deadLetterRoute, holdSeconds } from '../leases/terms.ts'
import type { Opened } from '../places.ts'
import { allow } from '../policy.ts'
import { counted } from '../wording.ts'

function byPlace(leases: readonly Lease[]): [Opened, Lease[]][] {
  return [...Map.groupBy(leases, ({ opened }) => opened.key).values()].map((group) => [
    (group[0] as Lease).opened,
    group,
  ])
}

/** In the order asked, and then any others that went with them. What was given is echoed, so it is not redacted. */
function inOrder(ids: readonly string[], results: readonly LeaseResult[], { services }: Call): LeaseResult[] {
  const rank = new Map(ids.map((id, index) => [id, index]))
  return results
    .map((result) => (result.error ? { ...result, error: services.redactor.value(result.error) } : result))
    .sort((left, right) => (rank.get(left.lease) ?? ids.length) - (rank.get(right.lease) ?? ids.length))
}

export const leaseHandlers: HandlersOf<'leases'> = {
  'leases.list': ({ capture }, { services, caller }) => services.leases.ownedBy(caller, capture).map(leaseView),

  async 'leases.settle'({ leases: ids, outcome }, call) {
    const { leases, connections } = call.services
    const { held, refused } = leases.claim(call.caller, ids)
    const journals: [KeepForUndo, Lease[]][] = []
    // Giving a message back is allowed even where read-only mode has returned meanwhile.
    for (const [opened, group] of outcome === 'release' ? [] : byPlace(held)) {
      allow(call.caller, connections.current(opened.connection), 'destroy')
      if (outcome === 'dead-letter') await deadLetterRoute(call, opened)
      if (outcome !== 'ack') continue
      const bytes = group.reduce((sum, { delivery }) => sum + (delivery?.message.body?.length ?? 0), 0)
      const isUnreadable = group.some(({ delivery }) => delivery?.message.unreadable)
      journals.push([
        await prepareDelete(call, opened, { what: counted(group.length), bytes, isUnreadable, explicit: false }),
        group,
      ])
    }
    for (const [keep, group] of journals) keep(group.flatMap(({ delivery }) => delivery?.message ?? []))
    return inOrder(ids, [...(await leases.settle(held, outcome)), ...refused], call)
  },

  async 'leases.extend'({ leases: ids, seconds, autoExtend }, call) {
    const { leases, connections } = call.services
    const { held, refused } = leases.claim(call.caller, ids)
    for (const [opened, [first]] of byPlace(held)) {
      if (autoExtend !== false) allow(call.caller, connections.current(opened.connection), 'hold')
      holdSeconds((first as Lease).receive, seconds)
    }
    for (const lease of held) {
      lease.autoExtend = autoExtend ?? lease.autoExtend
      leases.changed(lease)
    }
    const onlySwitches = seconds === undefined && autoExtend !== undefined
    const results = onlySwitches
      ? held.map(({ id, state }) => ({ lease: id, state }))
      : await leases.extend(held, seconds)
    return inOrder(ids, [...results, ...refused], call)
  },

  'leases.reveal'({ lease }, { services, caller }) {
    const { held, refused } = services.leases.claim(caller, [lease])
    if (refused[0]?.error) throw Failure.from(refused[0].error)
    return { kind: held[0]?.handleKind ?? '', value: held[0]?.delivery?.handle.value ?? '' }
  },
}
