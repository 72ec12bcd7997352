import { isUtf8 } from 'node:buffer'
import { type fetchV4, IS_COMPRESSED, IS_CONTROL, IS_TRANSACTIONAL, type RecordsBatch } from '@platformatic/kafka'
import type { Message } from '../../../shared/model/message.ts'
import { headerFromBytes } from '../common/flat-headers.ts'

type Fetched = Pick<fetchV4.FetchResponsePartition, 'partitionIndex' | 'records' | 'abortedTransactions'>

const IS_LOG_APPEND_TIME = 1 << 3
const CODECS = ['none', 'gzip', 'snappy', 'lz4', 'zstd']

function messagesOf(topic: string, partition: number, batch: RecordsBatch): Message[] {
  const isAppendTime = (batch.attributes & IS_LOG_APPEND_TIME) !== 0
  const timestampType = isAppendTime ? 'LogAppendTime' : 'CreateTime'
  const compression = CODECS[batch.attributes & IS_COMPRESSED]
  const firstOffset = Number(batch.firstOffset)
  const baseTime = Number(isAppendTime ? batch.maxTimestamp : batch.firstTimestamp)
  const partitionName = String(partition)
  return batch.records.map(({ offsetDelta, timestampDelta, key, value, headers }) => {
    const offset = firstOffset + offsetDelta
    const timestamp = isAppendTime ? baseTime : baseTime + Number(timestampDelta)
    const keyEncoding = key ? (isUtf8(key) ? 'utf8' : 'base64') : undefined
    const keyText = key?.toString(keyEncoding) ?? null
    return {
      id: `${partition}:${offset}`,
      body: value,
      key: key ?? undefined,
      headers: headers.map(([name, bytes]) => headerFromBytes(name?.toString() ?? '', bytes)),
      properties: [],
      sentAt: timestamp < 0 ? undefined : timestamp,
      partition: partitionName,
      position: String(offset),
      native: { topic, partition, offset, key: keyText, keyEncoding, timestamp, timestampType, compression },
    }
  })
}

/** The records of one answer from `from` up to `end`, without transaction markers and aborted records. */
export function readFetched(
  topic: string,
  { partitionIndex, records, abortedTransactions }: Fetched,
  from: number,
  end: number,
): { readonly messages: Message[]; readonly next: number } {
  const upcomingAborts = (abortedTransactions ?? []).toSorted((a, b) => Number(b.firstOffset - a.firstOffset))
  const aborting = new Set<bigint>()
  const messages: Message[] = []
  let next = from
  for (const batch of records ?? []) {
    const lastOffset = Number(batch.firstOffset) + batch.lastOffsetDelta
    next = Math.max(next, lastOffset + 1)
    for (let abort = upcomingAborts.at(-1); abort && abort.firstOffset <= lastOffset; abort = upcomingAborts.at(-1)) {
      aborting.add(abort.producerId)
      upcomingAborts.pop()
    }
    if (batch.attributes & IS_CONTROL) {
      aborting.delete(batch.producerId)
    } else if (!(batch.attributes & IS_TRANSACTIONAL && aborting.has(batch.producerId))) {
      for (const message of messagesOf(topic, partitionIndex, batch)) {
        const offset = Number(message.native.offset)
        if (offset >= from && offset < end) messages.push(message)
      }
    }
  }
  return { messages, next }
}
