import type { Lens } from '../payload/inspected.ts'
import { writeCsv } from './export-csv.ts'
import { type Stored, writeRecord } from './record.ts'
import { writeWhole } from './write-file.ts'

export interface ExportOptions {
  readonly file: string
  readonly format: 'ndjson' | 'csv'
  /** Further CSV columns, as trigger-input paths. */
  readonly columns?: readonly string[]
  readonly bodyFormat?: Lens['format']
}

export type AddMessages = (batch: readonly Stored[]) => Promise<void>

export function exportMessages<T>(options: ExportOptions, produce: (add: AddMessages) => Promise<T>): Promise<T> {
  return writeWhole(options.file, (append) =>
    options.format === 'csv'
      ? writeCsv(options, append, produce)
      : produce((batch) => append(batch.map((stored) => `${writeRecord(stored, stored.message)}\n`).join(''))),
  )
}
