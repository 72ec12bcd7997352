export interface TextChange {
  readonly range: { readonly startLineNumber: number; readonly endLineNumber: number }
  readonly text: string
}

const ENDING = /\r\n|\r|\n/g
const BOM = '\ufeff'

const endingsIn = (text: string): string[] => text.match(ENDING) ?? []
const sameLines = (a: string, b: string) => a.replace(ENDING, '\n') === b.replace(ENDING, '\n')

/**
 * Monaco gives every line the same ending, pasted ones too, and hides a byte order mark. Keeping both beside its lines
 * means that an edit changes only what the user touched.
 */
export class LineEndings {
  readonly #start: string
  #endings: readonly string[]
  /** By the model's alternative version id, which undo and redo return to. */
  readonly #history = new Map<number, readonly string[]>()

  constructor(text: string, version: number) {
    this.#start = text.startsWith(BOM) ? BOM : ''
    this.#endings = endingsIn(text)
    this.#history.set(version, this.#endings)
  }

  /** `changes` are in Monaco's order, in which each can be applied after the one before. */
  follow(changes: readonly TextChange[], version: number, pasted = ''): void {
    this.#endings =
      this.#history.get(version) ??
      changes.reduce((endings, { range: { startLineNumber, endLineNumber }, text }) => {
        const added = endingsIn(sameLines(text, pasted) ? pasted : text)
        if (added.length === 0 && startLineNumber === endLineNumber) return endings
        return [...endings.slice(0, startLineNumber - 1), ...added, ...endings.slice(endLineNumber - 1)]
      }, this.#endings)
    this.#history.set(version, this.#endings)
  }

  join(lines: readonly string[]): string {
    return this.#start + lines.map((line, index) => line + (this.#endings[index] ?? '')).join('')
  }
}
