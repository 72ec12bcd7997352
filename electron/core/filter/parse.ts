import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { formatPath, type Path } from '../../../shared/model/path.ts'
import { PATH_PATTERN, parsePath, unquote } from '../payload/path.ts'
import { INPUT_MEMBERS } from '../payload/trigger-input.ts'

export type Operator = '=' | '<' | '<=' | '>' | '>=' | 'contains' | 'startswith' | 'endswith'

export interface Literal {
  readonly text: string
  readonly quoted: boolean
}

export type Filter =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'exists'; readonly path: Path }
  | { readonly kind: 'compare'; readonly path: Path; readonly operator: Operator; readonly literal: Literal }
  | { readonly kind: 'not'; readonly filter: Filter }
  | { readonly kind: 'and' | 'or'; readonly filters: readonly Filter[] }

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`
const SYMBOL = '[=!<>]=|<>|[=<>]'
const WORD = String.raw`(?:contains|startswith|endswith|exists|in)\b`
const LEAD = String.raw`^(?:not\b|[\s(])*`

const TOKENS = {
  quoted: new RegExp(QUOTED, 'ys'),
  path: new RegExp(PATH_PATTERN, 'yu'),
  operator: new RegExp(`${SYMBOL}|${WORD}`, 'yi'),
  bare: /[^\s(),"'=<>]+/y,
  and: /and\b|&&/iy,
  or: /or\b|\|\|/iy,
  not: /not\b/iy,
  open: /\(/y,
  close: /\)/y,
  comma: /,/y,
}

/** Text that does not begin like a comparison is text to find. One that does, and is malformed, is an error. */
export function parseFilter(source: string): Filter {
  const text = source.trim()
  if (text.length > LIMITS.filterCharacters) {
    throw new Failure('too-large', `A filter may have ${LIMITS.filterCharacters} characters.`, 'Shorten it.')
  }
  return isExpression(text) ? new Parser(text).whole() : { kind: 'text', text }
}

function isExpression(text: string): boolean {
  const rest = text.slice(new RegExp(LEAD, 'i').exec(text)?.[0].length)
  if (new RegExp(String.raw`^(?:${QUOTED})[\s)]*(?:$|(?:and|or)\b)`, 'is').test(rest)) return true
  const path = new RegExp(`^${PATH_PATTERN}`, 'u').exec(rest)?.[0]
  if (!path) return false
  const after = rest.slice(path.length)
  if (INPUT_MEMBERS.includes(String(parsePath(path)[0]))) {
    return (
      new RegExp(String.raw`^\s*[=!<>~]|^\s+(?:not\s+)?${WORD}`, 'i').test(after) ||
      (path.includes('.') && /^\s+\S/.test(after))
    )
  }
  // `eventId = "x"` is a comparison that lacks its `json.`, while `env=test` may well be text in a body.
  return new RegExp(String.raw`^\s+(?:${SYMBOL})\s|^\s*(?:${SYMBOL}|contains)\s*["']`, 'i').test(after)
}

class Parser {
  readonly #source: string
  #at = 0

  constructor(source: string) {
    this.#source = source
  }

  whole(): Filter {
    const filter = this.#joined('or', 0)
    if (this.#source.slice(this.#at).trim()) throw this.#expected('"and", "or" or the end')
    return filter
  }

  #joined(kind: 'and' | 'or', depth: number): Filter {
    const filters: Filter[] = []
    do filters.push(kind === 'or' ? this.#joined('and', depth) : this.#term(depth))
    while (this.#take(kind))
    return filters.length > 1 ? { kind, filters } : (filters[0] as Filter)
  }

  #term(depth: number): Filter {
    if (depth > LIMITS.filterDepth) {
      throw new Failure('too-large', `A filter may nest ${LIMITS.filterDepth} levels deep.`, 'Simplify it.')
    }
    if (this.#take('not')) return { kind: 'not', filter: this.#term(depth + 1) }
    if (this.#take('open')) {
      const filter = this.#joined('or', depth + 1)
      this.#require('close', '")"')
      return filter
    }
    const quoted = this.#take('quoted')
    if (quoted) return { kind: 'text', text: unquote(quoted) }
    const path = this.#path()
    return this.#take('not') ? { kind: 'not', filter: this.#comparison(path) } : this.#comparison(path)
  }

  #path(): Path {
    const path = parsePath(this.#require('path', 'a path such as json.eventId'))
    if (INPUT_MEMBERS.includes(String(path[0]))) return path
    throw new Failure(
      'invalid-input',
      `The trigger input has no "${String(path[0] ?? 'input')}".`,
      `Write ${formatPath(['json', ...path])} for a field of the body, or put the whole filter in quotes to find it as text.`,
    )
  }

  #comparison(path: Path): Filter {
    const written = this.#require('operator', '=, !=, <, <=, >, >=, contains, startsWith, endsWith, in or exists')
    const compare = (operator: Operator): Filter => ({ kind: 'compare', path, operator, literal: this.#literal() })
    const operator = written.toLowerCase()
    if (operator === 'exists') return { kind: 'exists', path }
    if (operator === '!=' || operator === '<>') return { kind: 'not', filter: compare('=') }
    if (operator !== 'in') return compare(operator === '==' ? '=' : (operator as Operator))
    this.#require('open', '"("')
    const filters: Filter[] = []
    do filters.push(compare('='))
    while (this.#take('comma'))
    this.#require('close', '")"')
    return { kind: 'or', filters }
  }

  #literal(): Literal {
    const quoted = this.#take('quoted')
    return quoted ? { text: unquote(quoted), quoted: true } : { text: this.#require('bare', 'a value'), quoted: false }
  }

  #take(token: keyof typeof TOKENS): string | undefined {
    while (/\s/.test(this.#source[this.#at] ?? '')) this.#at++
    const pattern = TOKENS[token]
    pattern.lastIndex = this.#at
    const found = pattern.exec(this.#source)?.[0]
    this.#at += found?.length ?? 0
    return found
  }

  #require(token: keyof typeof TOKENS, description: string): string {
    const found = this.#take(token)
    if (found === undefined) throw this.#expected(description)
    return found
  }

  #expected(description: string): Failure {
    return new Failure(
      'invalid-input',
      `The filter needs ${description} at character ${this.#at + 1}.`,
      'Write comparisons like json.eventId = "hack-26" and receiveCount > 3, or put text to find in quotes.',
    )
  }
}
