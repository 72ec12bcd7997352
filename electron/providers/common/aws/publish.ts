import type { Outgoing } from '../../../../shared/model/message.ts'
import type { ProviderManifest } from '../../../../shared/providers/manifest.ts'
import type { Publish } from '../../contract.ts'
import type { BatchAnswer } from './batches.ts'
import type { CallContext } from './errors.ts'
import { adaptFor, type Prepared, prepare, type Target } from './outgoing.ts'
import { BatchSender } from './sender.ts'

interface BatchDestination<Entry> {
  readonly manifest: ProviderManifest
  readonly fifo: boolean
  readonly attributes: { readonly MaximumMessageSize?: string; readonly ContentBasedDeduplication?: string }
  /** For one message, and also for a whole batch, where the attributes do not say. */
  readonly defaultMaxBytes: number
  readonly context: CallContext
  toEntry(prepared: Prepared): Entry
  request(entries: (Entry & { readonly Id: string })[]): Promise<BatchAnswer>
}

/** Sending to an SQS queue or an SNS topic, which differ only in how an entry is spelt. */
export function batchPublish<Entry>(destination: BatchDestination<Entry>): Publish {
  const { manifest, fifo, attributes, defaultMaxBytes, context, toEntry, request } = destination
  const target: Target = {
    manifest,
    fifo,
    maxBytes: Number(attributes.MaximumMessageSize ?? defaultMaxBytes),
    deduplicatesByContent: attributes.ContentBasedDeduplication === 'true',
  }
  const sized = (outgoing: Outgoing): { readonly bytes: number; readonly entry: Entry } => {
    const prepared = prepare(outgoing, target)
    return { bytes: prepared.bytes, entry: toEntry(prepared) }
  }
  const sender = new BatchSender(fifo, sized, {
    context,
    size: { max: target.maxBytes, of: ({ bytes }) => bytes },
    request: (batch) => request(batch.map(({ entry }, index) => ({ ...entry, Id: String(index) }))),
  })
  return {
    adapt: (message) => adaptFor(target, message),
    send: (batch, { signal }) => sender.send(batch, signal),
  }
}
