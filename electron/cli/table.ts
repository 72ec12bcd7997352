import { harmless } from './terminal.ts'

export type Cell = string | number | undefined

/** Columns that are empty throughout are left out. */
export function grid(titles: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  if (rows.length === 0) return []
  const shown = [...titles.keys()].filter((column) => rows.some((row) => (row[column] ?? '') !== ''))
  const texts = [titles, ...rows].map((row) =>
    shown.map((column) => harmless(String(row[column] ?? '').replace(/\s+/g, ' '))),
  )
  const widths = shown.map((_, column) => texts.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0))
  return texts.map((row) =>
    row
      .map((text, column) => text.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

/** The titles are the rows' keys. */
export function table(rows: readonly Readonly<Record<string, Cell>>[]): string[] {
  return grid(Object.keys(rows[0] ?? {}), rows.map(Object.values))
}
