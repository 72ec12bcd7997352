import { SpillFile } from '../../platform/spill-file.ts'
import { spell } from '../payload/bytes.ts'
import { Inspected } from '../payload/inspected.ts'
import { parsePath, select } from '../payload/path.ts'
import { entriesOf, textOf, writeJson } from '../payload/value.ts'
import { defuse } from './csv-cells.ts'
import type { AddMessages, ExportOptions } from './export.ts'
import type { Stored } from './record.ts'
import type { Append } from './write-file.ts'

const FIELDS = ['messageId', 'sentAt', 'receiveCount', 'correlationId', 'groupId', 'bodyEncoding', 'body']
const HEADER_COLUMNS = 250
/** These come last, and only where some message has them. */
const OCCASIONAL = ['otherHeaders', 'key', 'keyEncoding']

type Cells = [title: string, text: string][]

/** Each header gets a column, so the rows wait on disk until all the titles are known. */
export async function writeCsv<T>(
  { columns = [], bodyFormat }: ExportOptions,
  append: Append,
  produce: (add: AddMessages) => Promise<T>,
): Promise<T> {
  const { stringify } = await import('csv-stringify/sync')
  const lines = (rows: string[][]): string =>
    stringify(
      rows.map((row) => row.map(defuse)),
      { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ },
    )
  const fields = new Map([...FIELDS, ...columns].map((title) => [title, parsePath(title)]))
  const headerTitles = new Set<string>()
  const usedTitles = new Set<string>()

  const cellsOf = ({ message, ...origin }: Stored): Cells => {
    const { input } = new Inspected(message, { ...origin, format: bodyFormat })
    const cells: Cells = [...fields].map(([title, path]) => [title, textOf(select(input, path) ?? '')])
    const others = []
    for (const [name, value] of entriesOf(input.headers ?? {})) {
      const title = `headers.${name}`
      if (headerTitles.size < HEADER_COLUMNS) headerTitles.add(title)
      if (headerTitles.has(title)) cells.push([title, textOf(value)])
      else others.push([name, value])
    }
    if (others.length > 0) cells.push(['otherHeaders', writeJson(Object.fromEntries(others))])
    const key = message.key && spell(message.key)
    if (key) cells.push(['key', key.text], ['keyEncoding', key.encoding])
    for (const [title] of cells) usedTitles.add(title)
    return cells
  }

  const rows = new SpillFile()
  try {
    const result = await produce(async (batch) => rows.append(batch.map((stored) => JSON.stringify(cellsOf(stored)))))
    const titles = [
      ...new Set([...fields.keys(), ...headerTitles, ...OCCASIONAL.filter((title) => usedTitles.has(title))]),
    ]
    // Without the BOM, Excel reads UTF-8 as its local code page.
    await append(`\uFEFF${lines([titles])}`)
    for (const chunk of rows.chunks()) {
      const parsed = chunk.map((row) => new Map(JSON.parse(row) as Cells))
      await append(lines(parsed.map((cells) => titles.map((title) => cells.get(title) ?? ''))))
    }
    return result
  } finally {
    rows.close()
  }
}
