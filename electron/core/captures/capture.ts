import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import { NumberList } from '../../platform/number-list.ts'
import { SpillFile } from '../../platform/spill-file.ts'
import { readRecord, writeRecord } from '../files/record.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import type { Validator } from '../payload/schema.ts'
import type { ShownHandle } from '../payload/trigger-input.ts'

const RECENT_IDS = 20_000
const SOURCES = 10_000

/** The messages of one look, on disk. Memory grows by 24 bytes a message. */
export class Capture {
  readonly #records = new SpillFile()
  readonly repeats = new NumberList()
  /** NaN where the broker gave no time. */
  readonly times = new NumberList()
  readonly sources = new Map<string, number>()
  #searchTexts = new SpillFile()
  #ids = [new Set<string>(), new Set<string>()] as const
  lens: Lens
  validator: Validator | undefined

  constructor(lens: Lens) {
    this.lens = lens
  }

  get total(): number {
    return this.#records.count
  }

  get searchTexts(): SpillFile {
    return this.#searchTexts
  }

  append(messages: readonly Message[]): void {
    if (this.#records.bytes + this.#searchTexts.bytes > LIMITS.captureBytes) {
      throw new Failure(
        'too-large',
        `This capture has reached its limit of ${LIMITS.captureBytes / 2 ** 30} GiB.`,
        'Clear it, or read with a filter.',
      )
    }
    this.#searchTexts.append(messages.map((message) => new Inspected(message, this.lens).searchText))
    try {
      this.#records.append(messages.map((message) => writeRecord(this.lens, message)))
    } catch (error) {
      this.#searchTexts.truncate(this.total)
      throw error
    }
    for (const { id, source, sentAt } of messages) {
      if (id !== undefined && this.#isRepeat(id)) this.repeats.push(this.times.length)
      this.times.push(sentAt ?? Number.NaN)
      if (source !== undefined && (this.sources.has(source) || this.sources.size < SOURCES)) {
        this.sources.set(source, (this.sources.get(source) ?? 0) + 1)
      }
    }
  }

  message(row: number): Message {
    if (row >= this.total) throw new Failure('not-found', `There is no row ${row}.`, 'Select a message again.')
    return readRecord(this.#records.read(row)).message
  }

  inspect(row: number, handle?: ShownHandle): Inspected {
    return new Inspected(this.message(row), this.lens, handle)
  }

  /** Another decoder finds other text in the same bytes. */
  changeLens(lens: Lens): void {
    const texts = new SpillFile()
    try {
      for (const chunk of this.#records.chunks()) {
        texts.append(chunk.map((line) => new Inspected(readRecord(line).message, lens).searchText))
      }
    } catch (error) {
      texts.close()
      throw error
    }
    this.#searchTexts.close()
    this.#searchTexts = texts
    this.lens = lens
  }

  close(): void {
    this.#records.close()
    this.#searchTexts.close()
  }

  /** Two generations of ids keep the memory flat; a repeat comes soon after its original. */
  #isRepeat(id: string): boolean {
    const [recent, older] = this.#ids
    const seen = recent.has(id) || older.has(id)
    if (recent.add(id).size >= RECENT_IDS) this.#ids = [new Set(), recent]
    return seen
  }
}
