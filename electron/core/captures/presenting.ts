import type { Selection } from '../../../shared/commands/define.ts'
import type { Row } from '../../../shared/model/capture.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { placeKey } from '../destinations/preferences.ts'
import { hasDiedAgain } from '../history/marks.ts'
import type { Lease } from '../leases/lease.ts'
import { leaseView } from '../leases/lease.ts'
import type { Lens } from '../payload/inspected.ts'
import { indentJson } from '../payload/json-text.ts'
import { writeJson } from '../payload/value.ts'
import { lensFor } from '../reading/lens.ts'
import type { Item, Presentation } from '../reading/presenter.ts'
import { Presenter } from '../reading/presenter.ts'
import type { OpenCapture } from './captures.ts'
import { lookOf } from './captures.ts'
import type { PresentedRow } from './operations.ts'
import type { CapturedRow } from './row.ts'

// What the worker cannot know about a row: its lease, its shape, and what we have done to it since.

export function leasesByRow({ services, caller }: Call, capture: string): Map<number | undefined, Lease> {
  return new Map(services.leases.ownedBy(caller, capture).map((lease) => [lease.row, lease]))
}

async function presenterFor(call: Call, lens: Lens, options: Presentation): Promise<Presenter> {
  const isShaped = options.shape && options.shape !== 'input'
  const provider = isShaped ? await call.services.sessions.provider(lens.provider) : {}
  return new Presenter(provider, lens, options)
}

export async function messageAt({ services }: Call, capture: string, row: number): Promise<Message> {
  return (await services.captures.worker.call('messages', capture, [row]))[0] as Message
}

/** Shapes are the provider's, and providers live on this thread. Decoding is left to the worker. */
export async function rowPresenter(
  call: Call,
  capture: OpenCapture,
  options: Presentation,
): Promise<(row: number) => Promise<PresentedRow>> {
  const presenter = await presenterFor(call, capture.origin, options)
  const leases = leasesByRow(call, capture.id)
  return async (row) => {
    const handle = leases.get(row)?.delivery?.handle
    const value = presenter.shape && presenter.shaped([{ message: await messageAt(call, capture.id, row), handle }])
    return {
      row,
      handle: presenter.handle({ handle }),
      shaped: presenter.shape && { value: value ?? null, body: presenter.shape.body },
    }
  }
}

export function withHistory(call: Call, capture: OpenCapture, rows: readonly CapturedRow[]): Row[] {
  const leases = leasesByRow(call, capture.id)
  const place = placeKey(capture.connection.id, capture.origin.destination)
  const redriven = call.services.marks.find(
    'redriven',
    place,
    rows.map(({ bodyHash }) => bodyHash),
  )
  return rows.map(({ bodyHash, ...row }) => {
    const flags = [...row.flags]
    if (hasDiedAgain(redriven.get(bodyHash), lookOf(capture, row.row).lookedAt)) flags.push('died-again')
    if (capture.removed.has(row.row)) flags.push('removed')
    const lease = leases.get(row.row)
    return { ...row, flags, lease: lease && leaseView(lease) }
  })
}

export async function copyText(call: Call, selection: Selection, options: Presentation): Promise<string> {
  const presenter = await presenterFor(
    call,
    lensFor(call, call.services.captures.get(call.caller, selection.capture)),
    options,
  )
  const leases = leasesByRow(call, selection.capture)
  const items: Item[] = []
  let bytes = 0
  for await (const { rows, messages } of call.services.captures.read(call.caller, selection)) {
    items.push(...messages.map((message, index) => ({ message, handle: leases.get(rows[index])?.delivery?.handle })))
    bytes += messages.reduce((sum, { body }) => sum + (body?.length ?? 0) + 500, 0)
    if (bytes > LIMITS.decodedBytes)
      throw new Failure('too-large', 'That is too much for the clipboard.', 'Export it to a file.')
  }
  const lines = presenter.events(items).map(({ value }) => writeJson(value))
  return lines.length === 1 ? indentJson(lines[0] as string) : lines.join('\n')
}
