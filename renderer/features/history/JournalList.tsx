import { ArchiveRestore } from 'lucide-react'
import type { ReactNode } from 'react'
import type { JournalEntry } from '../../../shared/commands/history.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { run } from '../../lib/bridge.ts'
import { formatCount, formatLongTime, formatSize, formatTime, localZone } from '../../lib/format.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { closeDialog } from '../../ui/Dialog.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import { DataTable } from '../../ui/tables.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { connectionIdOf } from '../connections/store.ts'
import { openCapture } from '../workspace/store.ts'

interface JournalListProps {
  readonly entries: readonly JournalEntry[]
  readonly onRestore: (entry: string) => void
}

export function JournalList({ entries, onRestore }: JournalListProps): ReactNode {
  if (entries.length === 0) {
    return (
      <Empty icon={ArchiveRestore} title="Nothing to restore">
        Messages that you delete or acknowledge are kept here, encrypted, for {LIMITS.journalDays} days. Purged ones are
        not.
      </Empty>
    )
  }
  const rows = entries.map((entry) => [
    formatTime(entry.at),
    <PlaceLabel key="place" place={{ ...entry, connection: connectionIdOf(entry.connection) }} />,
    `${formatCount(entry.count)} (${formatSize(entry.bytes)})`,
    <div key="actions" className="row">
      {entry.restoredAt && (
        <Badge tone="good" title={formatLongTime(entry.restoredAt)}>
          restored
        </Badge>
      )}
      <Button onClick={() => look(entry)}>Look</Button>
      <Button onClick={() => onRestore(entry.id)}>Restore</Button>
    </div>,
  ])
  return <DataTable label="Deleted messages" columns={[`Deleted (${localZone})`, 'From', 'Messages', '']} rows={rows} />
}

async function look({ id, at, connection, destination }: JournalEntry): Promise<void> {
  const opened = await orToast(run('journal.open', { entry: id }))
  if (!opened) return
  closeDialog()
  const place = { connection: connectionIdOf(connection), destination }
  openCapture(opened.capture, place, `A copy of what was deleted on ${formatLongTime(at)}`)
}
