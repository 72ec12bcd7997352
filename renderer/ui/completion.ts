export interface Suggestion {
  readonly text: string
  readonly detail?: string
}

export interface Completion {
  /** The part of the text that a chosen suggestion replaces. */
  readonly from: number
  readonly to: number
  readonly matches: readonly Suggestion[]
}

/** With `word`, the path under the caret is completed; with `whole`, all of the text. */
export type CompletionScope = 'word' | 'whole'

const MAX_MATCHES = 50

export function complete(
  text: string,
  caret: number,
  suggestions: readonly Suggestion[],
  scope: CompletionScope,
): Completion {
  const from = scope === 'whole' ? 0 : text.slice(0, caret).search(/[^\s{}()=<>!~]*$/)
  const to = scope === 'whole' ? text.length : caret + text.slice(caret).search(/[\s{}()=<>!~]|$/)
  const typed = text.slice(from, to)
  const needle = typed.toLowerCase()
  const finished = suggestions.some((suggestion) => suggestion.text === typed)
  if (finished || (scope === 'word' && typed === '')) return { from, to, matches: [] }

  const begins = (suggestion: Suggestion) => Number(suggestion.text.toLowerCase().startsWith(needle))
  const matches = suggestions
    .filter((suggestion) => suggestion.text.toLowerCase().includes(needle))
    .sort((a, b) => begins(b) - begins(a))
  return { from, to, matches: matches.slice(0, MAX_MATCHES) }
}
