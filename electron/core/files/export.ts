import { SpillFile } from '../../platform/spill-file.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import { parsePath, select, textAt } from '../payload/path.ts'
import { entriesOf, textOf, writeJson } from '../payload/value.ts'
import { defuse } from './csv-cells.ts'
import { type Stored, writeRecord } from './record.ts'
import { type Append, writeWhole } from './write-file.ts'

const CSV_FIELDS = ['messageId', 'sentAt', 'receiveCount', 'correlationId', 'groupId', 'bodyEncoding', 'body']
const HEADER_COLUMNS = 250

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

/** Each header gets a column, so the rows wait on disk until all the names are known. */
async function writeCsv<T>(
  options: ExportOptions,
  append: Append,
  produce: (add: AddMessages) => Promise<T>,
): Promise<T> {
  const { stringify } = await import('csv-stringify/sync')
  const fields = [...new Set([...CSV_FIELDS, ...(options.columns ?? [])])]
  const paths = fields.map(parsePath)
  const headerNames = new Set<string>()
  let overflows = false

  const toRow = (stored: Stored): string => {
    const { input } = new Inspected(stored.message, { ...stored, format: options.bodyFormat })
    const headers = entriesOf(select(input, ['headers']) ?? {})
    for (const [name] of headers) if (headerNames.size < HEADER_COLUMNS) headerNames.add(String(name))
    const others = headers.filter(([name]) => !headerNames.has(String(name)))
    overflows ||= others.length > 0
    const cells = paths.map((path) => (select(input, path) === null ? '' : (textAt(input, path) ?? '')))
    const named = headers.map(([name, value]) => [name, textOf(value)])
    return JSON.stringify([cells, named, others.length ? writeJson(Object.fromEntries(others)) : ''])
  }
  const lines = (rows: string[][]): string =>
    stringify(
      rows.map((row) => row.map(defuse)),
      { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ },
    )

  const rows = new SpillFile()
  try {
    const result = await produce(async (batch) => rows.append(batch.map(toRow)))
    const names = [...headerNames].filter((name) => !fields.includes(`headers.${name}`))
    const titles = [...fields, ...names.map((name) => `headers.${name}`), ...(overflows ? ['otherHeaders'] : [])]
    // Without the BOM, Excel reads UTF-8 as its local code page.
    await append(`\uFEFF${lines([titles])}`)
    for (const chunk of rows.chunks()) {
      const parsed = chunk.map((row): [string[], [string, string][], string] => JSON.parse(row))
      await append(
        lines(
          parsed.map(([cells, named, others]) => {
            const values = new Map(named)
            return [...cells, ...names.map((name) => values.get(name) ?? ''), ...(overflows ? [others] : [])]
          }),
        ),
      )
    }
    return result
  } finally {
    rows.close()
  }
}
