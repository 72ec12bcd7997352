import { Tags } from 'lucide-react'
import type { ReactNode } from 'react'
import type { MessageView } from '../../../shared/model/capture.ts'
import { type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { Private } from '../../ui/Private.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { DataTable } from '../../ui/tables.tsx'

export function HeadersTab({ message: { headers, properties } }: { readonly message: MessageView }): ReactNode {
  if (headers.length + properties.length === 0) {
    return (
      <Empty icon={Tags} title="No headers">
        The sender set none. The broker's own fields are under Delivery, and under native in Input.
      </Empty>
    )
  }
  return (
    <Scrolling label="Headers and properties" className="page">
      <TypedTable title="Header" entries={headers} />
      <TypedTable title="Property" entries={properties} />
    </Scrolling>
  )
}

function TypedTable({
  title,
  entries,
}: {
  readonly title: string
  readonly entries: readonly TypedHeader[]
}): ReactNode {
  if (entries.length === 0) return null
  const rows = entries.map((entry) => [
    entry.name,
    <Badge key="type">{entry.subtype ? `${entry.type} (${entry.subtype})` : entry.type}</Badge>,
    <code key="value">
      <Private>{valueText(entry)}</Private>
    </code>,
  ])
  return <DataTable label={`${title} list`} columns={[title, 'Type', 'Value']} rows={rows} />
}
