import { randomUUID } from 'node:crypto'
import { closeSync, ftruncateSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { errorText, Failure } from '../../shared/model/errors.ts'
import { NumberList } from './number-list.ts'

const CHUNK_BYTES = 2 * 1024 * 1024

/** Numbered texts on disk. The file is unlinked at once, so not even a crash leaves it behind. */
export class SpillFile {
  readonly #descriptor: number
  readonly #offsets = new NumberList()
  #scratch = Buffer.alloc(0)

  constructor() {
    const path = join(tmpdir(), `queuelens-${randomUUID()}`)
    try {
      this.#descriptor = openSync(path, 'ax+', 0o600)
    } catch (error) {
      throw diskFailure(error)
    }
    unlinkSync(path)
    this.#offsets.push(0)
  }

  get count(): number {
    return this.#offsets.length - 1
  }

  get bytes(): number {
    return this.#offsets.at(this.count)
  }

  /** All or nothing: half a write on a full disk would shift every text after it. */
  append(texts: readonly string[]): void {
    const encoded = texts.map((text) => Buffer.from(`${text}\0`))
    try {
      writeFileSync(this.#descriptor, Buffer.concat(encoded))
    } catch (error) {
      this.truncate(this.count)
      throw diskFailure(error)
    }
    for (const { length } of encoded) this.#offsets.push(this.bytes + length)
  }

  truncate(count: number): void {
    this.#offsets.length = count + 1
    ftruncateSync(this.#descriptor, this.bytes)
  }

  read(index: number): string {
    const bytes = this.#load(index, index + 1)
    return bytes.toString('utf8', 0, bytes.length - 1)
  }

  /** Where a run of texts that begins at `from` should end, to make one read of a good size. */
  chunkEnd(from: number): number {
    return Math.min(this.count, this.#indexAt(this.#offsets.at(from) + CHUNK_BYTES) + 1)
  }

  *chunks(): Generator<string[]> {
    for (let from = 0; from < this.count; ) {
      const to = Math.min(this.chunkEnd(from), from + 1_000)
      yield Array.from({ length: to - from }, (_, index) => this.read(from + index))
      from = to
    }
  }

  /** The texts in the range that contain `needle`, found without decoding any of them. */
  find(needle: Buffer, from: number, to: number): number[] {
    const bytes = this.#load(from, to)
    const base = this.#offsets.at(from)
    const found: number[] = []
    for (let at = bytes.indexOf(needle); at >= 0 && at < bytes.length; ) {
      const index = this.#indexAt(base + at)
      const next = this.#offsets.at(index + 1) - base
      if (at + needle.length < next) found.push(index)
      at = bytes.indexOf(needle, next)
    }
    return found
  }

  close(): void {
    closeSync(this.#descriptor)
  }

  #load(from: number, to: number): Buffer {
    const start = this.#offsets.at(from)
    const length = this.#offsets.at(to) - start
    if (length > this.#scratch.length) this.#scratch = Buffer.allocUnsafeSlow(length + 65_536)
    readSync(this.#descriptor, this.#scratch, 0, length, start)
    return this.#scratch.subarray(0, length)
  }

  #indexAt(offset: number): number {
    let low = 0
    let high = this.count
    while (low < high) {
      const middle = (low + high + 1) >>> 1
      if (this.#offsets.at(middle) <= offset) low = middle
      else high = middle - 1
    }
    return low
  }
}

function diskFailure(error: unknown): Failure {
  return new Failure(
    'storage',
    `The temporary folder cannot be written: ${errorText(error)}`,
    'Free some space there, or point TMPDIR at another folder.',
  )
}
