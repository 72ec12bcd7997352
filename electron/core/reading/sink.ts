import type { ReadOutput } from '../../../shared/commands/messages.ts'
import type { Call } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import type { Inspected, Lens } from '../payload/inspected.ts'
import { preview } from '../payload/preview.ts'
import { compileSchema, type Validator } from '../payload/schema.ts'
import { compileTemplate } from '../payload/template.ts'
import { isoTime } from '../payload/time.ts'
import { writeJson } from '../payload/value.ts'
import type { Opened } from '../places.ts'
import type { Item } from './presenter.ts'
import { Presenter } from './presenter.ts'
import type { Tally } from './tally.ts'

export interface Written {
  /** In a capture, the row of the first. */
  readonly firstRow?: number
  /** Those of which nothing was written, because the template found nothing in them. */
  readonly blank: ReadonlySet<Item>
}

/** Where a read puts its messages. `put` resolves once they are safely there. */
export interface Sink {
  readonly capture?: OpenCapture
  put(items: readonly Item[]): Promise<Written>
}

export function createSink(call: Call, opened: Opened, lens: Lens, output: ReadOutput, tally: Tally): Sink {
  return output.capture ? captureSink(call, opened, output.capture) : lineSink(call, opened, lens, output, tally)
}

function captureSink({ services: { captures }, caller }: Call, opened: Opened, id: string): Sink {
  const capture = captures.get(caller, id)
  captures.checkSource(capture, opened)
  capture.cutShort = undefined
  let isFirst = true
  return {
    capture,
    async put(items) {
      const firstRow = await captures.worker.call(
        'append',
        id,
        items.map(({ message }) => message),
      )
      if (isFirst) capture.looks.push({ row: firstRow, at: Date.now() })
      isFirst = false
      return { firstRow, blank: new Set() }
    },
  }
}

function lineSink(call: Call, opened: Opened, lens: Lens, output: ReadOutput, tally: Tally): Sink {
  const presenter = new Presenter(opened.provider, lens, output)
  const template = output.template === undefined ? undefined : compileTemplate(output.template)
  const validate = output.schema === undefined ? undefined : compileSchema(output.schema)

  const check = (inspected: Inspected, validator: Validator): void => {
    const violations = validator(inspected.decoded)
    if (violations.length === 0) return
    tally.invalid++
    const reasons = violations.map(({ shownPath, message }) => `${shownPath} ${message}`).join('; ')
    tally.note(
      `Message ${inspected.message.id ?? inspected.message.position ?? '(no id)'} fails the schema: ${reasons}.`,
    )
  }

  return {
    async put(items) {
      const blank = new Set<Item>()
      const lines = items.map((item) => {
        const inspected = presenter.inspect(item)
        if (validate) check(inspected, validate)
        const value = presenter.shape && presenter.shaped([item])
        if (!template) return output.brief && !value ? briefLine(inspected) : writeJson(value ?? inspected.input)
        const { text, misses } = value ? template.render(value) : template.renderInput(inspected)
        for (const { expression, explanation } of misses) tally.note(`{{${expression}}}: ${explanation}`)
        if (misses.length > 0 && misses.length === template.expressions) blank.add(item)
        return text
      })
      await call.write(lines)
      return { blank }
    },
  }
}

function briefLine(inspected: Inspected): string {
  const { id, position, source, sentAt, deliveries } = inspected.message
  const facts = [isoTime(sentAt), source, id ?? position, deliveries && deliveries > 1 ? `×${deliveries}` : undefined]
  return [...facts.filter(Boolean), preview(inspected)].join('  ')
}
