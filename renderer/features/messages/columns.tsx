import type { ReactNode } from 'react'
import type { Row, RowFlag } from '../../../shared/model/capture.ts'
import { formatClock, formatCount, formatSize, formatTime, localZone } from '../../lib/format.ts'
import { Badge, type Tone } from '../../ui/Badge.tsx'
import { Private } from '../../ui/Private.tsx'
import { LeaseBadge } from '../leases/LeaseBadge.tsx'

export interface Column {
  readonly label: string
  readonly width: number
  /** Its share of any room to spare. */
  readonly share?: number
  /** What it sorts by. */
  readonly path?: string
  readonly className?: string
  cell(row: Row): ReactNode
}

const flags: Record<RowFlag, readonly [label: string, tone: Tone, meaning: string]> = {
  invalid: ['invalid', 'bad', 'It does not satisfy the schema'],
  redelivered: ['redelivered', 'warning', 'The broker has delivered it before'],
  repeat: ['repeat', 'warning', 'An earlier row has the same message id'],
  binary: ['binary', 'neutral', 'The body is not text'],
  unreadable: ['unreadable', 'bad', 'This protocol cannot read the whole body'],
  'died-again': ['died again', 'bad', 'It is back among the dead letters after a redrive'],
  removed: ['removed', 'neutral', 'It was deleted or moved after this peek'],
}

function Summary({ row }: { readonly row: Row }): ReactNode {
  return (
    <>
      {row.lease && <LeaseBadge lease={row.lease} />}
      {row.flags.map((flag) => (
        <Badge key={flag} tone={flags[flag][1]} title={flags[flag][2]}>
          {flags[flag][0]}
        </Badge>
      ))}
      <code className={row.size || row.layers.length > 0 ? 'clip' : 'clip muted'}>
        <Private>{row.preview}</Private>
      </code>
    </>
  )
}

/** Long positions and shard ids differ only in their last digits. */
function EndOf({ text }: { readonly text?: string }): ReactNode {
  return (
    <span className="clip position" title={text}>
      <bdi>{text}</bdi>
    </span>
  )
}

/**
 * The optional facts that these rows have. Brokers differ, and an empty column is only in the way. It is a
 * string so that the columns are made again only when it changes.
 */
export function factsIn(rows: readonly Row[]): string {
  const facts = ['sentAt', 'receiveCount', 'source', 'partition', 'position'] as const
  const today = new Date().toDateString()
  const otherDays = rows.some(({ sentAt }) => sentAt !== undefined && new Date(sentAt).toDateString() !== today)
  const longPositions = rows.some(({ position = '' }) => position.length > 6)
  const present = facts.filter((fact) => rows.some((row) => row[fact] !== undefined))
  return [...present, otherDays && 'otherDays', longPositions && 'longPositions'].join()
}

export function columnsFor(pinned: readonly string[], facts: string, total: number): Column[] {
  // Today's date is left out, which gives its room to the body.
  const dated = facts.includes('otherDays')
  const columns: (Column | false)[] = [
    {
      label: '#',
      width: formatCount(total).length * 8 + 24,
      className: 'number muted',
      cell: ({ row }) => formatCount(row + 1),
    },
    facts.includes('source') && {
      label: 'Source',
      width: 88,
      share: 1,
      cell: ({ source }) => <span className="clip">{source}</span>,
    },
    { label: 'Body', width: 168, share: 3, cell: (row) => <Summary row={row} /> },
    ...pinned.map(
      (path, index): Column => ({
        label: path.replace(/^json\./, ''),
        path,
        width: 104,
        share: 1,
        cell: ({ cells }) => (
          <code className="clip">
            {typeof cells[index] === 'string' ? <Private>{cells[index]}</Private> : <span className="muted">–</span>}
          </code>
        ),
      }),
    ),
    facts.includes('partition') && {
      label: 'Partition',
      width: 68,
      cell: ({ partition }) => <EndOf text={partition} />,
    },
    facts.includes('position') && {
      label: 'Position',
      path: 'position',
      width: facts.includes('longPositions') ? 112 : 68,
      cell: ({ position }) => <EndOf text={position} />,
    },
    facts.includes('sentAt') && {
      label: `Sent (${localZone})`,
      path: 'sentAt',
      width: dated ? 178 : Math.max(104, localZone.length * 7 + 58),
      className: 'muted',
      cell: ({ sentAt }) => sentAt !== undefined && (dated ? formatTime : formatClock)(sentAt),
    },
    facts.includes('receiveCount') && {
      label: 'Receives',
      path: 'receiveCount',
      width: 70,
      className: 'number',
      cell: (row) => row.receiveCount,
    },
    {
      label: 'Size',
      path: 'size',
      width: 70,
      className: 'number muted',
      cell: ({ size }) => (size === null ? '–' : formatSize(size)),
    },
  ]
  return columns.filter((column) => column !== false)
}
