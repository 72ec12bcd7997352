import type { CaptureCounts, Histogram, View } from '../../../shared/commands/captures.ts'
import type { Decoder, Selection } from '../../../shared/commands/define.ts'
import type { MessageView, Rendered } from '../../../shared/model/capture.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import { formatPath } from '../../../shared/model/path.ts'
import { asBuffer } from '../../support/bytes.ts'
import { type ExportOptions, exportMessages } from '../files/export.ts'
import { inferSchema } from '../payload/infer-schema.ts'
import { compileDecoder } from '../payload/layers/binary-formats.ts'
import { parsePath, walk } from '../payload/path.ts'
import { oneLine } from '../payload/preview.ts'
import { compileSchema } from '../payload/schema.ts'
import { compileTemplate } from '../payload/template.ts'
import type { Origin, ShownHandle } from '../payload/trigger-input.ts'
import { kindOf, textOf, type Value } from '../payload/value.ts'
import { Capture } from './capture.ts'
import { CaptureView } from './capture-view.ts'
import { histogram } from './histogram.ts'
import { buildMessageView, type Shaped } from './message-view.ts'
import { buildRow, type CapturedRow } from './row.ts'

const BATCH_BYTES = 8 * 1024 * 1024
const BATCH_COUNT = 1_000
const SAMPLE_ROWS = 20

export interface Reading {
  readonly schema?: string
  readonly decoder?: Decoder
}

/** How one row is to be presented. */
export interface PresentedRow {
  readonly row: number
  readonly handle?: ShownHandle
  readonly shaped?: Shaped
}

export interface CaptureStatus extends CaptureCounts {
  readonly capture: string
  readonly examined: number
}

interface Entry {
  readonly capture: Capture
  view: CaptureView
  decoder?: string
}

/** All that the worker thread does. Each public method can be called from the main thread. */
export class CaptureOperations {
  readonly #entries = new Map<string, Entry>()
  readonly #onStatus: (status: CaptureStatus) => void

  constructor(onStatus: (status: CaptureStatus) => void) {
    this.#onStatus = onStatus
  }

  open(id: string, origin: Origin): void {
    const capture = new Capture(origin)
    this.#entries.set(id, { capture, view: new CaptureView(capture, { where: '', onlyInvalid: false }) })
  }

  close(id: string): void {
    const { capture, view } = this.#entry(id)
    this.#entries.delete(id)
    view.stop()
    capture.close()
  }

  async configure(id: string, { schema, decoder }: Reading): Promise<void> {
    const entry = this.#entry(id)
    const { capture } = entry
    capture.validator = schema ? compileSchema(schema) : undefined
    if (entry.decoder !== JSON.stringify(decoder)) {
      capture.changeLens({ ...capture.lens, format: decoder && compileDecoder(decoder) })
      entry.decoder = JSON.stringify(decoder)
    }
    await this.view(id, entry.view.settings)
  }

  /** Gives the row of the first. */
  append(id: string, messages: readonly Message[]): number {
    const { capture } = this.#entry(id)
    capture.append(messages)
    void this.#catchUp(id)
    return capture.total - messages.length
  }

  view(id: string, settings: View): Promise<CaptureStatus> {
    const entry = this.#entry(id)
    const view = new CaptureView(entry.capture, settings)
    entry.view.stop()
    entry.view = view
    return this.#catchUp(id)
  }

  /** Stops a search where it is, unless a newer one has replaced it. */
  stopView(id: string, settings: View): void {
    const { view } = this.#entry(id)
    if (JSON.stringify(view.settings) === JSON.stringify(settings)) view.stop()
  }

  rows(id: string, offset: number, count: number, columns: readonly string[]): CaptureCounts & { rows: CapturedRow[] } {
    const { capture, view } = this.#entry(id)
    const paths = columns.map(parsePath)
    const rows = view.slice(offset, count).map((row) => buildRow(capture, row, paths))
    return { total: capture.total, matched: view.matched, rows }
  }

  /** A search that is still running is waited for, and one that was stopped gives what it shows. */
  async selected({ capture: id, rows }: Selection): Promise<number[]> {
    if (rows) return [...new Set(rows)]
    await this.#catchUp(id)
    return this.#entry(id).view.slice(0, Number.POSITIVE_INFINITY)
  }

  async matching(id: string, where: string): Promise<number[]> {
    const view = new CaptureView(this.#entry(id).capture, { where, onlyInvalid: false })
    await view.catchUp(() => this.#entries.has(id) || view.stop())
    return view.slice(0, Number.POSITIVE_INFINITY)
  }

  /** As many of the rows as make one batch. */
  messages(id: string, rows: readonly number[]): Message[] {
    const { capture } = this.#entry(id)
    const messages: Message[] = []
    let bytes = 0
    for (const row of rows) {
      const message = capture.message(row)
      messages.push(message)
      bytes += message.body?.length ?? 0
      if (bytes > BATCH_BYTES) break
    }
    return messages
  }

  message(id: string, { row, handle, shaped }: PresentedRow): MessageView {
    const { capture } = this.#entry(id)
    return { row, ...buildMessageView(capture.inspect(row, handle), capture.validator, shaped) }
  }

  bytes(id: string, row: number, offset: number, length: number): string {
    const { body } = this.#entry(id).capture.message(row)
    return body ? asBuffer(body).toString('base64', offset, offset + length) : ''
  }

  render(id: string, shown: PresentedRow, template: string): Rendered {
    const { text, misses } = compileTemplate(template).render(this.#presented(id, shown))
    const most = LIMITS.shownCharacters
    return { text: text.length > most ? `${text.slice(0, most)}… (shortened)` : text, misses }
  }

  sampleRows(id: string): number[] {
    const { total } = this.#entry(id).capture
    const length = Math.min(total, SAMPLE_ROWS)
    return Array.from({ length }, (_, index) => Math.floor((index * total) / length))
  }

  paths(id: string, rows: readonly PresentedRow[]): { path: string; sample: string }[] {
    const samples = new Map<string, string>()
    for (const [path, value] of rows.flatMap((shown) => [...walk(this.#presented(id, shown), 500)])) {
      const kind = kindOf(value)
      samples.set(formatPath(path), kind === 'object' ? '{…}' : kind === 'array' ? '[…]' : oneLine(textOf(value)))
    }
    return [...samples].map(([path, sample]) => ({ path, sample }))
  }

  histogram(id: string, buckets: number): Histogram | null {
    return histogram(this.#entry(id).capture.times.view(), buckets)
  }

  sources(id: string): { source: string; count: number }[] {
    return [...this.#entry(id).capture.sources].map(([source, count]) => ({ source, count }))
  }

  async inferSchema(selection: Selection): Promise<string> {
    const { capture } = this.#entry(selection.capture)
    const documents = (await this.selected(selection)).slice(0, BATCH_COUNT).flatMap((row) => {
      const { json } = capture.inspect(row).decoded
      return json ? [JSON.parse(json.document)] : []
    })
    if (documents.length > 0) return JSON.stringify(inferSchema(documents), null, 2)
    throw new Failure('invalid-input', 'None of these messages holds JSON.', 'Peek at some JSON messages first.')
  }

  async export(selection: Selection, options: ExportOptions): Promise<number> {
    const { lens } = this.#entry(selection.capture).capture
    const rows = await this.selected(selection)
    await exportMessages({ ...options, bodyFormat: lens.format }, async (add) => {
      for (let done = 0; done < rows.length; ) {
        const messages = this.messages(selection.capture, rows.slice(done, done + BATCH_COUNT))
        await add(messages.map((message) => ({ provider: lens.provider, destination: lens.destination, message })))
        done += messages.length
      }
    })
    return rows.length
  }

  #presented(id: string, { row, handle, shaped }: PresentedRow): Value {
    return shaped ? shaped.value : this.#entry(id).capture.inspect(row, handle).input
  }

  async #catchUp(id: string): Promise<CaptureStatus> {
    const entry = this.#entry(id)
    const { capture, view } = entry
    const status = (): CaptureStatus => ({
      capture: id,
      total: capture.total,
      matched: view.matched,
      examined: view.examined,
    })
    const report = (): void => {
      if (entry.view === view) this.#onStatus(status())
    }
    await view.catchUp(report)
    report()
    return status()
  }

  #entry(id: string): Entry {
    const entry = this.#entries.get(id)
    if (entry) return entry
    throw new Failure('not-found', 'Those messages are no longer captured.', 'Peek or receive again.')
  }
}
