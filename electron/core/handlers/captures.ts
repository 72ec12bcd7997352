import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call, HandlersOf } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import { openCapture } from '../captures/open.ts'
import type { Look } from '../captures/operations.ts'
import { writeWhole } from '../files/write-file.ts'
import { type Lease, leaseView } from '../leases/lease.ts'
import { indentJson } from '../payload/json-text.ts'
import { writeJson } from '../payload/value.ts'
import { placeKey } from '../preferences.ts'
import { lensFor } from '../reading/picker.ts'
import { type Item, type Presentation, Presenter } from '../reading/shapes.ts'

function own({ services, caller }: Call, id: string): OpenCapture {
  return services.captures.get(caller, id)
}

function leasesByRow({ services, caller }: Call, capture: string): Map<number | undefined, Lease> {
  return new Map(services.leases.ownedBy(caller, capture).map((lease) => [lease.row, lease]))
}

async function presenterFor(call: Call, capture: OpenCapture, options: Presentation): Promise<Presenter> {
  const isShaped = options.shape && options.shape !== 'input'
  const provider = isShaped ? await call.services.sessions.provider(capture.origin.provider) : {}
  return new Presenter(provider, lensFor(call, capture), options)
}

async function messageAt({ services }: Call, capture: string, row: number): Promise<Message> {
  return (await services.captures.worker.call('messages', capture, [row]))[0] as Message
}

/** Shapes are the provider's, and providers live on this thread. */
async function lookAt(call: Call, id: string, row: number, options: Presentation): Promise<Look> {
  const presenter = await presenterFor(call, own(call, id), options)
  const handle = leasesByRow(call, id).get(row)?.delivery?.handle
  const value = presenter.shape && presenter.shaped([{ message: await messageAt(call, id, row), handle }])
  return {
    row,
    handle: presenter.handle({ handle }),
    shaped: presenter.shape && { value: value ?? null, body: presenter.shape.body },
  }
}

export const captureHandlers: HandlersOf<'captures'> = {
  async 'captures.open'({ connection: reference, destination }, call) {
    const connection = call.services.connections.find(reference)
    return { capture: (await openCapture(call, connection, { provider: connection.provider, destination })).id }
  },

  async 'captures.close'({ capture }, call) {
    const open = own(call, capture)
    await call.services.leases.releaseAll(call.caller, capture)
    await call.services.captures.close(open)
    return null
  },

  async 'captures.view'({ capture: id, ...view }, call) {
    const capture = own(call, id)
    const { worker } = call.services.captures
    const stop = (): void => void worker.call('stopView', id, view).catch(() => undefined)
    const onStatus: OpenCapture['onStatus'] = ({ examined, total, matched }) =>
      call.report({ type: 'count', done: examined, total, matched })
    capture.onStatus = onStatus
    call.signal.addEventListener('abort', stop)
    try {
      const { total, matched } = await worker.call('view', id, view)
      call.signal.throwIfAborted()
      return { total, matched }
    } finally {
      call.signal.removeEventListener('abort', stop)
      if (capture.onStatus === onStatus) capture.onStatus = undefined
    }
  },

  async 'captures.rows'({ capture: id, offset, count, columns }, call) {
    const { connection, origin, removed, looks, cutShort } = own(call, id)
    const { rows, ...counts } = await call.services.captures.worker.call('rows', id, offset, count, columns)
    const leases = leasesByRow(call, id)
    const redriven = call.services.marks.find(
      'redriven',
      placeKey(connection.id, origin.destination),
      rows.map(({ bodyHash }) => bodyHash),
    )
    return {
      ...counts,
      cutShort,
      rows: rows.map(({ bodyHash, flags, ...row }) => {
        const lease = leases.get(row.row)
        const lookedAt = looks.findLast((look) => look.row <= row.row)?.at ?? 0
        const diedAgain = (redriven.get(bodyHash)?.at ?? lookedAt) < lookedAt
        return {
          ...row,
          flags: [
            ...flags,
            ...(diedAgain ? ['died-again' as const] : []),
            ...(removed.has(row.row) ? ['removed' as const] : []),
          ],
          lease: lease && leaseView(lease),
        }
      }),
    }
  },

  async 'captures.message'({ capture, row, ...options }, call) {
    const view = await call.services.captures.worker.call('message', capture, await lookAt(call, capture, row, options))
    const lease = leasesByRow(call, capture).get(row)
    return { ...view, lease: lease && leaseView(lease) }
  },

  'captures.bytes': ({ capture, row, offset, length }, call) =>
    call.services.captures.worker.call('bytes', own(call, capture).id, row, offset, length),

  async 'captures.saveBody'({ capture, row, file }, call) {
    const { body } = await messageAt(call, own(call, capture).id, row)
    await writeWhole(file, (append) => append(body ?? ''))
    return null
  },

  async 'captures.copy'({ selection, ...options }, call) {
    const presenter = await presenterFor(call, own(call, selection.capture), options)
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
  },

  'captures.render': async ({ capture, row, template, ...options }, call) =>
    call.services.captures.worker.call('render', capture, await lookAt(call, capture, row, options), template),

  async 'captures.paths'({ capture, row, ...options }, call) {
    const { worker } = call.services.captures
    const rows = row === undefined ? await worker.call('sampleRows', own(call, capture).id) : [row]
    return worker.call('paths', capture, await Promise.all(rows.map((each) => lookAt(call, capture, each, options))))
  },

  'captures.histogram': ({ capture, buckets }, call) =>
    call.services.captures.worker.call('histogram', own(call, capture).id, buckets),

  'captures.sources': ({ capture }, call) => call.services.captures.worker.call('sources', own(call, capture).id),

  'captures.inferSchema'({ selection }, call) {
    own(call, selection.capture)
    return call.services.captures.worker.call('inferSchema', selection)
  },

  async 'captures.export'({ selection, ...options }, call) {
    const { cutShort } = own(call, selection.capture)
    return { count: await call.services.captures.worker.call('export', selection, options), cutShort }
  },
}
