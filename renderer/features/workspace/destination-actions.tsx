import type { DestinationView } from '../../../shared/commands/destinations.ts'
import type { ActionHandlers } from '../../lib/actions.ts'
import { bridge } from '../../lib/bridge.ts'
import { plural } from '../../lib/format.ts'
import { openDialog } from '../../ui/Dialog.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { SchemaDialog } from '../schema/SchemaDialog.tsx'
import { SendDialog } from '../send/SendDialog.tsx'
import { ExportDialog } from '../transfer/ExportDialog.tsx'
import type { Transfer } from '../transfer/plan.ts'
import { TransferDialog } from '../transfer/TransferDialog.tsx'
import type { Session } from './session.ts'

/** What can be done to the destination as a whole. */
export function destinationActions(session: Session, view: DestinationView): ActionHandlers {
  const { place } = session
  const transfer = (verb: Transfer['verb']) => () =>
    openDialog(<TransferDialog transfer={{ verb, place, source: { kind: 'destination', handOver: view.handOver } }} />)

  async function importFile(): Promise<void> {
    const file = await bridge.request('file.choose', { title: `Import into ${place.destination}` })
    if (file) openDialog(<TransferDialog transfer={{ verb: 'replay', place, source: { kind: 'file', file } }} />)
  }

  async function purge(): Promise<void> {
    const purged = await session.work.run('destinations.purge', place)
    if (!purged) return
    const count = purged.about === undefined ? '' : ` of about ${plural(purged.about, 'message')}`
    showToast({ tone: 'good', title: `Purged ${place.destination}${count}` })
  }

  return {
    send: view.send && (() => openDialog(<SendDialog place={place} />)),
    moveAll: view.receive && transfer('move'),
    copyAll: view.peek && transfer('copy'),
    redriveAll: view.receive && transfer('redrive'),
    importFile: view.send && importFile,
    exportAll: view.peek && (() => openDialog(<ExportDialog session={session} />)),
    schema: () => openDialog(<SchemaDialog session={session} preferences={view.preferences} />),
    purge: view.purge && purge,
  }
}
