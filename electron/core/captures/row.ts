import type { Row, RowFlag } from '../../../shared/model/capture.ts'
import type { Path } from '../../../shared/model/path.ts'
import { layerNames } from '../payload/decode.ts'
import { bodyHash } from '../payload/identity.ts'
import { textAt } from '../payload/path.ts'
import { oneLine, preview } from '../payload/preview.ts'
import type { Capture } from './capture.ts'

export interface CapturedRow extends Row {
  /** Only for a dead letter's look-up in the record of redrives. */
  readonly bodyHash: string
}

export function buildRow(capture: Capture, row: number, columns: readonly Path[]): CapturedRow {
  const inspected = capture.inspect(row)
  const { message, decoded } = inspected
  const flags: RowFlag[] = []
  if (capture.validator?.(decoded).length) flags.push('invalid')
  if (message.redelivered) flags.push('redelivered')
  if (capture.repeats.view().includes(row)) flags.push('repeat')
  if (decoded.kind === 'binary') flags.push('binary')
  if (message.unreadable) flags.push('unreadable')
  return {
    row,
    id: message.id,
    source: message.source,
    partition: message.partition,
    position: message.position,
    sentAt: message.sentAt,
    receiveCount: message.deliveries,
    size: message.body?.length ?? null,
    preview: preview(inspected),
    layers: layerNames(decoded),
    cells: columns.map((path) => {
      const text = textAt(inspected.input, path)
      return text === undefined ? null : oneLine(text)
    }),
    flags,
    bodyHash: bodyHash(message),
  }
}
