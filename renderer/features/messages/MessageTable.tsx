// biome-ignore-all lint/a11y: a virtual grid is made of positioned divs, and the grid itself has the focus and the keys

import {
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
} from 'react'
import { useStore } from 'zustand'
import type { Row } from '../../../shared/model/capture.ts'
import { indexAfterKey } from '../../ui/list-keys.ts'
import { useVirtualRows } from '../../ui/use-virtual-rows.ts'
import { isSelected } from '../selection/row-selection.ts'
import type { CaptureProps } from '../workspace/session.ts'
import { type Column, columnsFor, factsIn } from './columns.tsx'
import { TableHeading } from './TableHeading.tsx'
import { usePage } from './use-page.ts'

interface MessageTableProps extends CaptureProps {
  readonly following: boolean
  readonly onFollow: (following: boolean) => void
}

const ROW_HEIGHT = 30
/** Rows are read in steps of this many beyond the view, so that slow scrolling seldom waits for the core. */
const READ_AHEAD = 40
const NO_COLUMNS: readonly string[] = []

export function MessageTable({ session, capture, following, onFollow }: MessageTableProps): ReactNode {
  const id = useId()
  const { selection } = capture
  const { total, matched, version, view } = useStore(capture.store)
  const { rows: selected, cursor } = useStore(selection.store)
  const pinned = useStore(session.store, (state) => state.view?.preferences.columns ?? NO_COLUMNS)
  const [page, loadPage] = usePage(capture)

  // While following, the table ends at the last row that has been read, so no blank rows flash by.
  const count = following ? Math.min(matched, page.offset + page.rows.length) : matched
  const rows = useVirtualRows({
    count,
    rowHeight: ROW_HEIGHT,
    headHeight: ROW_HEIGHT,
    pinned: following,
    onUserScroll: onFollow,
  })

  const wanted = rows.capacity + (following ? 8 : 3 * READ_AHEAD)
  const offset = Math.max(0, following ? matched - wanted : (Math.floor(rows.first / READ_AHEAD) - 1) * READ_AHEAD)
  useEffect(
    () => loadPage({ offset, count: wanted, columns: pinned, version }),
    [loadPage, offset, wanted, pinned, version],
  )

  // Opening the first message saves a click; it is not selected, so no key can act on it unasked.
  // A live feed is left alone, since setting up the editor would make it stutter.
  useEffect(() => {
    if (!following && page.offset === 0 && page.rows[0]) selection.suggest(page.rows[0].row)
  }, [selection, page, following])

  // A row may be chosen from elsewhere, as on a timeline, or before the table was last drawn.
  const revealChosen = useEffectEvent(() => selection.index >= 0 && rows.reveal(selection.index))
  const measured = rows.capacity > 1
  useEffect(() => {
    if (cursor && measured) revealChosen()
  }, [cursor, measured])

  const facts = factsIn(page.rows)
  const magnitude = 10 ** (String(total).length - 1)
  const columns = useMemo(() => columnsFor(pinned, facts, magnitude), [pinned, facts, magnitude])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return
    const index = indexAfterKey(event.key, selection.index, matched, rows.capacity - 2)
    if (index !== undefined) {
      onFollow(false)
      rows.reveal(index)
      const row = page.rows[index - page.offset]?.row
      if (row === undefined || event.shiftKey) void selection.moveTo(index, event.shiftKey)
      else selection.only({ index, row })
    } else if (event.key.toLowerCase() === 'a' && (event.ctrlKey || event.metaKey)) void selection.all(matched)
    else if (event.key === 'Escape') selection.clear()
    else return
    event.preventDefault()
  }

  function onRowClick(event: MouseEvent, index: number, row: number): void {
    onFollow(false)
    if (event.shiftKey) void selection.moveTo(index, true)
    else if (event.ctrlKey || event.metaKey) selection.toggle({ index, row })
    else selection.only({ index, row })
  }

  return (
    <div
      ref={rows.scroller}
      className="scrolling message-table"
      data-testid="message-scroller"
      role="grid"
      aria-label="Messages"
      aria-multiselectable
      aria-rowcount={matched + 1}
      aria-activedescendant={cursor && rows.indexes.includes(cursor.index) ? `${id}-${cursor.index}` : undefined}
      tabIndex={0}
      style={
        {
          '--columns': columns
            .map(({ width, share }) => (share ? `minmax(${width}px, ${share}fr)` : `${width}px`))
            .join(' '),
          '--least-width': `${columns.reduce((sum, column) => sum + column.width, 0)}px`,
        } as object
      }
      onScroll={rows.onScroll}
      onKeyDown={onKeyDown}
    >
      <TableHeading capture={capture} columns={columns} sort={view.sort} />
      <div className="message-rows" role="rowgroup" style={{ height: rows.contentHeight }}>
        {rows.indexes.map((index) => {
          const row = page.rows[index - page.offset]
          return (
            <div
              // Rows take turns in a fixed set of elements, which is cheaper than making new ones.
              key={index % (rows.capacity + 8)}
              id={`${id}-${index}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={isSelected(selected, row?.row)}
              className={row && row.row === cursor?.row ? 'message-row cursor' : 'message-row'}
              style={{ top: rows.topOf(index) }}
              onClick={row && ((event) => onRowClick(event, index, row.row))}
            >
              <Cells columns={columns} row={row} />
            </div>
          )
        })}
      </div>
    </div>
  )
}

const Cells = memo(function Cells({ columns, row }: { columns: readonly Column[]; row?: Row }): ReactNode {
  return columns.map(({ label, path, className, cell }) => (
    <div key={path ?? label} role="gridcell" className={className}>
      {row && cell(row)}
    </div>
  ))
})
