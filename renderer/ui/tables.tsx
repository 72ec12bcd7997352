import { Fragment, type ReactNode } from 'react'

interface DataTableProps {
  readonly label: string
  readonly columns: readonly string[]
  readonly rows: readonly (readonly ReactNode[])[]
}

/** For lists short enough to draw whole. */
export function DataTable({ label, columns, rows }: DataTableProps): ReactNode {
  return (
    <table className="data-table" aria-label={label}>
      <thead>
        <tr>{columns.map((column) => (column ? <th key={column}>{column}</th> : <td key={column} />))}</tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: rows may be equal, and hold no state
          <tr key={row}>
            {columns.map((column, index) => (
              <td key={column}>{cells[index]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** Names and values. A fact without a value is left out. */
export function Facts({ facts }: { readonly facts: readonly (readonly [string, ReactNode])[] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  )
}
