import { setImmediate as nextTurn } from 'node:timers/promises'
import type { View } from '../../../shared/commands/captures.ts'
import type { Path } from '../../../shared/model/path.ts'
import { NumberList } from '../../platform/number-list.ts'
import { matches, requiredText } from '../filter/match.ts'
import { compareCells } from '../filter/order.ts'
import { type Filter, parseFilter } from '../filter/parse.ts'
import type { Inspected } from '../payload/inspected.ts'
import { parsePath, textAt } from '../payload/path.ts'
import type { Capture } from './capture.ts'

const SORT_KEY_CHARACTERS = 64
const TURN_MS = 8

interface Keyed {
  readonly row: number
  readonly key: string | undefined
}

/** The rows of a capture that pass a filter, in order. It catches up in short turns, so pages can be read meanwhile. */
export class CaptureView {
  readonly settings: View
  readonly #capture: Capture
  readonly #filter: Filter | undefined
  readonly #needle: Buffer | undefined
  readonly #sortPath: Path | undefined
  readonly #rows = new NumberList()
  readonly #keyed: Keyed[] = []
  #sortedCount = 0
  #scan: Promise<void> | undefined
  #stopped = false
  examined = 0

  constructor(capture: Capture, settings: View) {
    this.settings = settings
    this.#capture = capture
    this.#filter = settings.where.trim() ? parseFilter(settings.where) : undefined
    const text = this.#filter && requiredText(this.#filter)
    this.#needle = text ? Buffer.from(text) : undefined
    this.#sortPath = settings.sort && parsePath(settings.sort.path)
  }

  get #showsAll(): boolean {
    const { between, onlyInvalid, sort } = this.settings
    return !this.#filter && !between && !onlyInvalid && !sort
  }

  get matched(): number {
    return this.#showsAll ? this.#capture.total : this.#rows.length
  }

  slice(offset: number, count: number): number[] {
    const end = Math.min(offset + count, this.matched)
    if (this.#sortPath)
      return this.#sorted()
        .slice(offset, end)
        .map(({ row }) => row)
    const length = Math.max(0, end - offset)
    return Array.from({ length }, (_, index) => (this.#showsAll ? offset + index : this.#rows.at(offset + index)))
  }

  /** Resolves once every row has been examined, or the view has been stopped. */
  catchUp(onProgress: () => void): Promise<void> {
    if (this.#showsAll) this.examined = this.#capture.total
    this.#scan ??= this.#run(onProgress)
    return this.#scan
  }

  stop(): void {
    this.#stopped = true
  }

  async #run(onProgress: () => void): Promise<void> {
    try {
      await nextTurn()
      while (!this.#stopped && this.examined < this.#capture.total) {
        const hadNone = this.#rows.length === 0
        const until = performance.now() + TURN_MS
        // The first hits are shown at once, without waiting out the turn.
        do this.#examineChunk()
        while (this.examined < this.#capture.total && performance.now() < until && !(hadNone && this.#rows.length))
        onProgress()
        await nextTurn()
      }
    } finally {
      this.#scan = undefined
    }
  }

  #examineChunk(): void {
    const { searchTexts } = this.#capture
    const from = this.examined
    const chunkEnd = searchTexts.chunkEnd(from)
    const to = this.#needle ? chunkEnd : Math.min(chunkEnd, from + 200)
    if (this.#needle) for (const row of searchTexts.find(this.#needle, from, to)) this.#examine(row)
    else for (let row = from; row < to; row++) this.#examine(row)
    this.examined = to
  }

  #examine(row: number): void {
    const { between, onlyInvalid } = this.settings
    const time = this.#capture.times.at(row)
    if (between && !(time >= between.from && time < between.to)) return
    let inspected: Inspected | undefined
    const message = (): Inspected => {
      inspected ??= this.#capture.inspect(row)
      return inspected
    }
    const filter = this.#filter
    if (filter && filter.kind !== 'text' && !matches(filter, message())) return
    if (onlyInvalid && !this.#capture.validator?.(message().decoded).length) return
    this.#rows.push(row)
    if (this.#sortPath) this.#keyed.push({ row, key: this.#sortKey(this.#sortPath, time, message) })
  }

  #sortKey(path: Path, time: number, inspected: () => Inspected): string | undefined {
    const written = this.settings.sort?.path
    if (written === 'sentAt') return Number.isNaN(time) ? undefined : String(time)
    return written === 'size' ? inspected().message.body?.length.toString() : detached(textAt(inspected().input, path))
  }

  /** Rows without the value come last in either direction. */
  #sorted(): Keyed[] {
    if (this.#sortedCount === this.#keyed.length) return this.#keyed
    const direction = this.settings.sort?.descending ? -1 : 1
    this.#sortedCount = this.#keyed.length
    return this.#keyed.sort(({ key: left }, { key: right }) =>
      left === undefined || right === undefined
        ? Number(left === undefined) - Number(right === undefined)
        : direction * compareCells(left, right),
    )
  }
}

/** A slice of a string keeps the whole string alive; a copy does not. */
function detached(text: string | undefined): string | undefined {
  return text && Buffer.from(text.slice(0, SORT_KEY_CHARACTERS)).toString()
}
