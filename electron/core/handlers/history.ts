import { Failure } from '../../../shared/model/errors.ts'
import { confirm, type HandlersOf } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import { openCapture } from '../captures/open.ts'
import { listAudit } from '../history/audit.ts'
import { openPlace, placeLabel } from '../places.ts'
import { allow } from '../policy.ts'
import { Ledger } from '../transfer/ledger.ts'
import { replay } from '../transfer/replay.ts'
import { withSpool } from '../transfer/sources.ts'
import { counted } from '../wording.ts'

const RESTORE = { done: 'Restored', planned: 'restore', removes: false }

export const historyHandlers: HandlersOf<'journal' | 'audit'> = {
  'journal.list': ({ max }, { services }) => services.journal.list(max),

  async 'journal.open'({ entry: id }, call) {
    const { journal, captures } = call.services
    const entry = journal.entry(id)
    let capture: OpenCapture | undefined
    for await (const batch of journal.messages(entry)) {
      // Under an id of its own, so that its rows are never taken for messages that are in the queue.
      const origin = { provider: batch[0]?.provider ?? '', destination: entry.destination }
      capture ??= await openCapture(call, { id: `journal:${id}`, name: `${entry.connection} (journal)` }, origin)
      await captures.worker.call(
        'append',
        capture.id,
        batch.map(({ message }) => message),
      )
    }
    return { capture: (capture as OpenCapture).id }
  },

  'journal.restore': ({ entry: id, connection, destination, dryRun }, call) =>
    withSpool(async (spool) => {
      const { journal, connections } = call.services
      const entry = journal.entry(id)
      if (!connection && !connections.all().some((known) => known.id === entry.connectionId)) {
        throw new Failure(
          'invalid-input',
          `These came from ${entry.connection}, which is not a saved connection.`,
          'Name the connection again, with -c.',
        )
      }
      const place = { connection: connection ?? entry.connectionId, destination: destination ?? entry.destination }
      if (!dryRun) allow(call.caller, connections.find(place.connection), 'write')
      const opened = await openPlace(call, place)
      const { publish, fedBy } = opened.endpoint
      const target = publish || !fedBy ? opened : await openPlace(call, { ...place, destination: fedBy })
      if (!target.endpoint.publish) {
        throw new Failure(
          'unsupported',
          `${placeLabel(target)} cannot be sent to.`,
          'Name another destination, or open the entry and replay its messages.',
        )
      }
      if (!dryRun) {
        confirm(call, `Restore ${counted(entry.count)} to ${placeLabel(target)}?`, [
          ...(target.connection.id === entry.connectionId
            ? []
            : [`They were deleted from ${entry.connection}, not from there.`]),
          ...(target !== opened && target.endpoint.kind !== 'queue'
            ? [`Everything else that reads ${fedBy} gets them again too.`]
            : []),
          ...(entry.restoredAt ? ['They have been restored once, so this makes duplicates.'] : []),
        ])
      }
      for await (const batch of journal.messages(entry)) spool.add(batch)
      const report = await replay(call, spool, target, new Ledger(call), { verb: RESTORE, dryRun })
      if (report.sent > 0) journal.markRestored(id)
      return report
    }),

  'journal.clear'(_, call) {
    confirm(call, 'Clear the journal?', ['No earlier delete can be undone afterwards.'])
    call.services.journal.clear()
    return null
  },

  'audit.list': ({ max }, { services }) => listAudit(services.store, max),

  'audit.clear'(_, call) {
    confirm(call, 'Clear the audit list?', ['Only the fact that it was cleared remains.'])
    call.services.store.run('DELETE FROM audit')
    call.services.store.compact()
    return null
  },
}
