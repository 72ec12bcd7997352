import type { Call, HandlersOf } from '../call.ts'
import type { OpenCapture } from '../captures/captures.ts'
import { openCapture } from '../captures/open.ts'
import { copyText, leasesByRow, messageAt, rowPresenter, withHistory } from '../captures/presenting.ts'
import { writeWhole } from '../files/write-file.ts'
import { leaseView } from '../leases/lease.ts'

function own({ services, caller }: Call, id: string): OpenCapture {
  return services.captures.get(caller, id)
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
    const capture = own(call, id)
    const { rows, ...counts } = await call.services.captures.worker.call('rows', id, offset, count, columns)
    return { ...counts, cutShort: capture.cutShort, rows: withHistory(call, capture, rows) }
  },

  async 'captures.message'({ capture, row, ...options }, call) {
    const present = await rowPresenter(call, own(call, capture), options)
    const view = await call.services.captures.worker.call('message', capture, await present(row))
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

  'captures.copy': ({ selection, ...options }, call) => copyText(call, selection, options),

  async 'captures.render'({ capture, row, template, ...options }, call) {
    const present = await rowPresenter(call, own(call, capture), options)
    return call.services.captures.worker.call('render', capture, await present(row), template)
  },

  async 'captures.paths'({ capture, row, ...options }, call) {
    const { worker } = call.services.captures
    const present = await rowPresenter(call, own(call, capture), options)
    const rows = row === undefined ? await worker.call('sampleRows', capture) : [row]
    return worker.call('paths', capture, await Promise.all(rows.map(present)))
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
