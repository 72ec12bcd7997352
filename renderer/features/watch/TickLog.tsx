import { Timer } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import type { Tick } from '../../../shared/commands/watches.ts'
import { formatClock, localZone, plural } from '../../lib/format.ts'
import { Empty } from '../../ui/Empty.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Private } from '../../ui/Private.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { DataTable } from '../../ui/tables.tsx'
import type { Reader } from '../reading/reader.ts'
import './watch.css'

const TICKS_SHOWN = 100

export function TickLog({ reader, watching }: { readonly reader: Reader; readonly watching: boolean }): ReactNode {
  const ticks = useStore(reader.log, (log) => log.ticks)
  if (ticks.length === 0) {
    return (
      <Empty icon={Timer} title={watching ? 'Waiting for the first tick' : 'Poll this queue as a trigger would'}>
        {watching ? 'Each poll is listed here.' : 'Start watching to list each poll here.'} What arrives is also under
        Messages.
      </Empty>
    )
  }
  const rows = ticks.slice(0, TICKS_SHOWN).map((tick, index) => [
    <span key="at" className="numeric">
      {formatClock(tick.at)}
    </span>,
    <TickResult key={tick.at} tick={tick} open={index === ticks.findIndex(({ received }) => received > 0)} />,
  ])
  return (
    <Scrolling label="Tick log" className="page tick-log">
      <DataTable label="Ticks" columns={[`Tick (${localZone})`, 'What arrived']} rows={rows} />
    </Scrolling>
  )
}

function TickResult({
  tick: { received, results, error },
  open,
}: {
  readonly tick: Tick
  readonly open: boolean
}): ReactNode {
  return (
    <>
      {error && <Notice tone="warning" points={[error]} />}
      {received === 0 && !error && <span className="muted">Nothing</span>}
      {received > 0 && (
        <details open={open}>
          <summary>{plural(received, 'message')}</summary>
          {results.map(({ id, answer, outcome }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: ids may repeat or be absent
            <p key={index}>
              <code>{id}</code> <strong>{outcome}</strong> {answer && <Private>{answer}</Private>}
            </p>
          ))}
        </details>
      )}
    </>
  )
}
