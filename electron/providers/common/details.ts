import type { DestinationDetails, DetailTable } from '../../../shared/model/destination.ts'

/** The settings that have a value, in the order given. */
export function settingRows(
  values: Readonly<Record<string, string | number | boolean | null | undefined>>,
): DestinationDetails['settings'] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null && value !== '')
    .map(([name, value]) => ({ name, value: String(value) }))
}

export function table(title: string, columns: readonly string[], rows: readonly (readonly unknown[])[]): DetailTable {
  return { title, columns, rows: rows.map((row) => row.map((cell) => String(cell ?? ''))) }
}
