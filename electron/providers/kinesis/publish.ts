import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import { PutRecordsCommand, type PutRecordsRequestEntry } from '@aws-sdk/client-kinesis'
import type { Outgoing } from '../../../shared/model/message.ts'
import { kinesisManifest } from '../../../shared/providers/kinesis.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { serviceFailure } from '../common/aws/errors.ts'
import { bodyAs } from '../common/bytes.ts'
import { HELD_BACK, invalid, outcomeUnknown } from '../common/failures.ts'
import { eachAccepted, failed, unconfirmed } from '../common/results.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { ItemResult, Publish } from '../contract.ts'
import type { Stream } from './stream.ts'

const BATCH_RECORDS = 500
/** A stream's default limit for one record, so that a record which may be refused for its size travels alone. */
const BATCH_BYTES = 1024 * 1024

const isPartitionKey = (key: Uint8Array): boolean => isUtf8(key) && /^.{1,256}$/s.test(bodyAs('utf8', key))

function toEntry(outgoing: Outgoing): PutRecordsRequestEntry {
  const fields = readSendFields(outgoing, kinesisManifest)
  const { key, headers, body } = outgoing
  if (headers.length > 0) throw invalid('Kinesis records have no headers.', 'Leave them out, or put them in the body.')
  if (key && !isPartitionKey(key)) throw invalid('That is not a partition key.', 'Give text of 1 to 256 characters.')
  return {
    Data: requireBody(body, kinesisManifest),
    PartitionKey: key ? bodyAs('utf8', key) : randomUUID(),
    ExplicitHashKey: fields.get('explicitHashKey'),
  }
}

/** One request does not keep its records in order, so a key that comes again begins the next. */
function inRequests(entries: readonly PutRecordsRequestEntry[]): PutRecordsRequestEntry[][] {
  const requests: PutRecordsRequestEntry[][] = []
  const keys = new Set<string | undefined>()
  let bytes = 0
  for (const entry of entries) {
    const size = (entry.Data?.length ?? 0) + Buffer.byteLength(entry.PartitionKey ?? '')
    if (
      requests.length === 0 ||
      keys.has(entry.PartitionKey) ||
      keys.size === BATCH_RECORDS ||
      bytes + size > BATCH_BYTES
    ) {
      requests.push([])
      keys.clear()
      bytes = 0
    }
    requests.at(-1)?.push(entry)
    keys.add(entry.PartitionKey)
    bytes += size
  }
  return requests
}

async function put({ kinesis, ref }: Stream, Records: readonly PutRecordsRequestEntry[]): Promise<ItemResult[]> {
  const action = 'kinesis:PutRecords'
  try {
    const command = new PutRecordsCommand({ ...ref, Records: [...Records] })
    const answer = await kinesis.call(action, (client) => client.send(command))
    return Records.map((_, index) => {
      const { ShardId, SequenceNumber, ErrorCode, ErrorMessage = '' } = answer.Records?.[index] ?? {}
      if (SequenceNumber) return { ok: true, id: `${ShardId}:${SequenceNumber}` }
      if (!ErrorCode) return failed(outcomeUnknown('The answer left this record out.'))
      return failed(serviceFailure(ErrorCode, ErrorMessage, kinesis.context(action)))
    })
  } catch (error) {
    return Records.map(() => unconfirmed(error))
  }
}

async function putInOrder(stream: Stream, entries: readonly PutRecordsRequestEntry[]): Promise<ItemResult[]> {
  const results: ItemResult[] = []
  const failedKeys = new Set<string | undefined>()
  const inTurn = (entry: PutRecordsRequestEntry): PutRecordsRequestEntry => {
    if (!failedKeys.has(entry.PartitionKey)) return entry
    throw HELD_BACK
  }
  for (const request of inRequests(entries)) {
    const outcomes = await eachAccepted(request, inTurn, (accepted) => put(stream, accepted))
    for (const [index, { ok }] of outcomes.entries()) if (!ok) failedKeys.add(request[index]?.PartitionKey)
    results.push(...outcomes)
  }
  return results
}

export function streamPublish(stream: Stream): Publish {
  return {
    adapt: (message) =>
      adaptWith(message, (losses) => {
        const body = requireBody(message.body, kinesisManifest)
        const { key, properties } = carriedParts(message, kinesisManifest, losses)
        if (message.headers.length > 0) losses.push('The headers are dropped: Kinesis has none.')
        if (key && !isPartitionKey(key)) losses.push('The key is replaced: Kinesis takes text of 1 to 256 characters.')
        return { body, headers: [], properties, key: key && isPartitionKey(key) ? key : undefined }
      }),
    send: (batch) => eachAccepted(batch, toEntry, (entries) => putInOrder(stream, entries)),
  }
}
