import { Failure } from '../../../../shared/model/errors.ts'

const SEPARATORS = [',', ';', '\t', '|']
/** For a file of one column, whose cells a spreadsheet quotes only when they hold its own separator. */
const NO_SEPARATOR = '\u001f'
export const LINE_BREAK = /\r\n|\r|\n/
export const BODY_TITLES = ['body', 'messagebody', 'payload']

export interface Header {
  /** Counted from 1. Lines above it are a title. */
  readonly line: number
  readonly separator: string
  /** Its writer puts a space after each separator. */
  readonly isSpaced: boolean
  readonly titles: readonly string[]
}

export function foldTitle(title: string): string {
  return title.toLowerCase().replace(/[\s_-]/g, '')
}

export async function findHeader(head: string): Promise<Header> {
  const { parse } = await import('csv-parse/sync')
  const split = (text: string, separator: string): string[] => {
    const [cells = []]: string[][] = parse(text, {
      delimiter: separator,
      relax_quotes: true,
      skip_records_with_error: true,
    })
    return cells.map((cell) => cell.trim())
  }
  const lines = head.split(LINE_BREAK, 50)
  for (const [index, text] of lines.entries()) {
    const [header] = [NO_SEPARATOR, ...SEPARATORS]
      .map((separator) => ({
        line: index + 1,
        separator,
        isSpaced: text.includes(`${separator} `),
        titles: split(text, separator),
      }))
      .filter(({ titles }) => titles.some((title) => BODY_TITLES.includes(foldTitle(title))))
      .sort((left, right) => right.titles.length - left.titles.length)
    if (header) return header
  }
  throw new Failure(
    'bad-file',
    `It is not JSON, and as CSV it has no "body" column; it begins "${lines.find((line) => line.trim())?.slice(0, 60)}".`,
    'Add a header row that titles the column of message bodies "body".',
  )
}
