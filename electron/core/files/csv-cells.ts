import { JSON_NUMBER } from '../payload/json-text.ts'

const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/

/** A leading apostrophe keeps a spreadsheet from running the cell. Text that has one already gets another. */
export function defuse(cell: string): string {
  return FORMULA.test(cell) && !JSON_NUMBER.test(cell) ? `'${cell}` : cell
}

export function undefuse(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell
}
