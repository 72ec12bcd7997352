import { ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AuditEntry } from '../../../shared/commands/history.ts'
import { formatTime, localZone } from '../../lib/format.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { DataTable } from '../../ui/tables.tsx'

export function AuditList({ entries }: { readonly entries: readonly AuditEntry[] }): ReactNode {
  if (entries.length === 0) {
    return (
      <Empty icon={ScrollText} title="Nothing has been done yet">
        Whatever the window, the CLI or an agent does to a broker is listed here, without bodies or secrets.
      </Empty>
    )
  }
  const rows = entries.map(({ at, surface, command, connection, destination, outcome, detail }) => [
    <span key="at" className="numeric">
      {formatTime(at)}
    </span>,
    surface,
    command,
    [destination, connection].filter(Boolean).join(' on '),
    <span key="outcome">
      <Badge tone={outcome === 'done' ? 'good' : 'warning'}>{outcome}</Badge> {detail}
    </span>,
  ])
  return (
    <DataTable label="Audit list" columns={[`When (${localZone})`, 'From', 'What', 'Where', 'Outcome']} rows={rows} />
  )
}
