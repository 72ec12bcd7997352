import { randomUUID } from 'node:crypto'

export const uniqueName = (prefix = 't') => `${prefix}-${randomUUID().slice(0, 8)}`

/** m001, m002 and so on. They sort in order up to 999. */
export const numbered = (count: number, prefix = 'm') =>
  Array.from({ length: count }, (_, index) => `${prefix}${String(index + 1).padStart(3, '0')}`)
