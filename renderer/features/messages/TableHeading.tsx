// biome-ignore-all lint/a11y: part of a virtual grid, which is made of divs
import { ArrowDown, ArrowUp } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { View } from '../../../shared/commands/captures.ts'
import type { Capture } from './capture.ts'
import type { Column } from './columns.tsx'

export const TableHeading = memo(function TableHeading(props: {
  capture: Capture
  columns: readonly Column[]
  sort: View['sort']
}): ReactNode {
  const { capture, columns, sort } = props
  // Ascending, then descending, then the order of arrival again.
  const nextSort = (path: string) =>
    sort?.path !== path ? { path, descending: false } : sort.descending ? undefined : { path, descending: true }

  return (
    <div className="message-heading" role="row" aria-rowindex={1}>
      {columns.map(({ label, path, className }) => {
        const sorted = sort && path === sort.path
        return (
          <div
            key={path ?? label}
            role="columnheader"
            className={className}
            aria-sort={sorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
          >
            {path ? (
              <button
                type="button"
                data-repeats
                title={`Sort by ${path}`}
                onClick={() => capture.setView({ sort: nextSort(path) })}
              >
                <span className="clip">{label}</span>
                {sorted && (sort.descending ? <ArrowDown aria-hidden /> : <ArrowUp aria-hidden />)}
              </button>
            ) : (
              label
            )}
          </div>
        )
      })}
    </div>
  )
})
