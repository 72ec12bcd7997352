import { Readable } from 'node:stream'
import { errorText, Failure } from '../../../../shared/model/errors.ts'
import { stringHeader } from '../../../../shared/model/headers.ts'
import { LIMITS } from '../../../../shared/model/limits.ts'
import { parseTime } from '../../payload/time.ts'
import { counted } from '../../wording.ts'
import { undefuse } from '../csv-cells.ts'
import type { Stored } from '../record.ts'
import type { Header } from './csv-header.ts'
import { BODY_TITLES, findHeader, foldTitle, LINE_BREAK } from './csv-header.ts'
import { badLine, exactBytes, imported } from './imported.ts'

const KNOWN_TITLES = [
  'bodyencoding',
  'messageid',
  'correlationid',
  'groupid',
  'key',
  'keyencoding',
  'sentat',
  'receivecount',
]

export async function* csvMessages(
  head: string,
  chunks: AsyncIterable<string>,
  note: (text: string) => void,
): AsyncGenerator<Stored> {
  const header = await findHeader(head)
  const toMessage = rowReader(header, note)
  const { CsvError, parse } = await import('csv-parse')
  const parser = parse({
    delimiter: header.separator,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    ltrim: header.isSpaced,
    max_record_size: LIMITS.importDocumentBytes,
  })
  const rows: AsyncIterable<string[]> = Readable.from(skipLines(chunks, header.line)).compose(parser)
  let line = header.line + 1
  try {
    for await (const cells of rows) {
      const repeatsHeader = header.titles.length > 1 && cells.every((cell, at) => cell.trim() === header.titles[at])
      if (cells.some((cell) => cell.trim()) && !repeatsHeader) yield toMessage(cells)
      line += cells.join(' ').split(LINE_BREAK).length
    }
  } catch (error) {
    if (error instanceof Failure) throw error
    if (!(error instanceof CsvError)) throw badLine(line, errorText(error))
    throw badLine(
      header.line + Number(error.lines),
      'a quotation mark is out of place or never closed.',
      'Put the whole cell in quotation marks and double those inside it; nothing was sent.',
    )
  }
}

async function* skipLines(chunks: AsyncIterable<string>, count: number): AsyncGenerator<string> {
  let skip: RegExp | undefined = new RegExp(String.raw`^(?:[^\r\n]*(?:\r\n|\r|\n|$)){${count}}`)
  for await (const chunk of chunks) {
    yield skip ? chunk.replace(skip, '') : chunk
    skip = undefined
  }
}

function rowReader({ line, titles }: Header, note: (text: string) => void): (cells: string[]) => Stored {
  const folded = titles.map(foldTitle)
  const bodyTitle = BODY_TITLES.find((title) => folded.includes(title)) as string
  if (folded.indexOf(bodyTitle) !== folded.lastIndexOf(bodyTitle)) {
    throw badLine(line, `two columns are titled "${bodyTitle}".`, 'Rename or remove one of them.')
  }
  const headerNames = titles.map((title) => /^headers?\.(.+)$/is.exec(title)?.[1])
  const unused = titles.filter(
    (title, at) => title && !headerNames[at] && ![bodyTitle, ...KNOWN_TITLES].includes(foldTitle(title)),
  )
  if (unused.length) note(`Not imported: the columns ${unused.join(', ')}. Title a column headers.NAME to send it.`)
  // Only our own export has this column, and only it defuses formulas.
  const restore = folded.includes('bodyencoding') ? undefuse : (cell: string): string => cell

  return (written) => {
    const cells = written.map(restore)
    // A short row may be a footer or half a record, and must not be sent as a message.
    if (cells.length <= titles.findLastIndex(Boolean) || cells.slice(titles.length).some((cell) => cell.trim())) {
      throw new Error(`it has ${counted(cells.length, 'cell')}, but the header has ${titles.length}.`)
    }
    const cell = (title: string): string | undefined => cells[folded.indexOf(title)]?.trim() || undefined
    const bytes = (title: string, text: string): Buffer => {
      const encoding = foldTitle(cell(`${title}encoding`) ?? 'utf8')
      if (encoding !== 'utf8' && encoding !== 'base64') throw new Error(`${title}Encoding must be utf8 or base64.`)
      return exactBytes(text, encoding, title)
    }
    // Beside its encoding, a key is exact: it may be empty, or end in a space.
    const key = cell('keyencoding') ? cells[folded.indexOf('key')] : cell('key')
    return imported({
      body: bytes('body', cells[folded.indexOf(bodyTitle)] as string),
      key: key === undefined ? undefined : bytes('key', key),
      headers: headerNames.flatMap((name, at) => (name && cells[at] ? [stringHeader(name, cells[at])] : [])),
      id: cell('messageid'),
      correlationId: cell('correlationid'),
      groupId: cell('groupid'),
      // A spreadsheet's local dates are ambiguous, so only ISO times count.
      sentAt: parseTime(cell('sentat') ?? ''),
      deliveries: Number(cell('receivecount')) || undefined,
    })
  }
}
