import { confirm, type HandlersOf } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import { openCapture } from '../captures/open.ts'
import { clearAudit, listAudit } from '../history/audit.ts'
import { restore } from '../history/restore.ts'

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

  'journal.restore': restore,

  'journal.clear'(_, call) {
    confirm(call, 'Clear the journal?', ['No earlier delete can be undone afterwards.'])
    call.services.journal.clear()
    return null
  },

  'audit.list': ({ max }, { services }) => listAudit(services.store, max),

  'audit.clear'(_, call) {
    confirm(call, 'Clear the audit list?', ['Only the fact that it was cleared remains.'])
    clearAudit(call.services.store)
    return null
  },
}
