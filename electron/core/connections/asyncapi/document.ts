import querystring from 'node:querystring'
import { Failure } from '../../../../shared/model/errors.ts'

export type Members = Readonly<Record<string, unknown>>

const REFERENCE_HOPS = 32

export function membersOf(value: unknown): Members {
  return typeof value === 'object' && value !== null ? (value as Members) : {}
}

export function listOf(value: unknown): unknown[] {
  return Object.values(membersOf(value))
}

/** AsyncAPI 2 or 3. No reference is followed out of the document. */
export class ApiDocument {
  readonly root: Members
  /** What was left out, and why. */
  readonly notes = new Set<string>()

  constructor(root: Members) {
    if (!/^[23]\./.test(String(root.asyncapi))) {
      throw new Failure(
        'unsupported',
        `AsyncAPI ${String(root.asyncapi)} cannot be read.`,
        'Convert it to version 2 or 3.',
      )
    }
    this.root = root
  }

  /** What a value stands for. A remote or broken reference stands for nothing, and is noted. */
  resolve(start: unknown): Members {
    let value = membersOf(start)
    for (let hop = 0; typeof value.$ref === 'string' && hop < REFERENCE_HOPS; hop++) {
      const reference = value.$ref
      if (!reference.startsWith('#/')) {
        this.notes.add(`${reference} was not fetched. Bundle the document into one file to include it.`)
        return {}
      }
      const steps = reference
        .slice(2)
        .split('/')
        .map((step) => querystring.unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'))
      const found = steps.reduce<unknown>((parent, step) => membersOf(parent)[step], this.root)
      if (found === undefined) this.notes.add(`${reference} leads nowhere.`)
      value = membersOf(found)
    }
    return typeof value.$ref === 'string' ? {} : value
  }
}
