export interface TextChange {
  readonly range: {
    readonly startLineNumber: number
    readonly startColumn: number
    readonly endLineNumber: number
    readonly endColumn: number
  }
  readonly text: string
}

/**
 * Monaco gives every line the same ending and hides a byte order mark. Applying its changes to the original text, and
 * never reading its own back, keeps every character that the user did not touch.
 */
export function applyChanges(text: string, changes: readonly TextChange[]): string {
  const lineStarts = [text.startsWith('\ufeff') ? 1 : 0]
  for (const ending of text.matchAll(/\r\n|\r|\n/g)) lineStarts.push(ending.index + ending[0].length)
  const offsetOf = (line: number, column: number) => (lineStarts[line - 1] ?? text.length) + column - 1

  return changes
    .map(({ range, text }) => ({
      from: offsetOf(range.startLineNumber, range.startColumn),
      to: offsetOf(range.endLineNumber, range.endColumn),
      text,
    }))
    .sort((a, b) => b.from - a.from)
    .reduce((result, change) => result.slice(0, change.from) + change.text + result.slice(change.to), text)
}
