import { randomInt } from 'node:crypto'
import { type MessageRecord, murmur2, produceV3, produceV7 } from '@platformatic/kafka'
import { isFailure } from '../../../shared/model/errors.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import { kafkaManifest } from '../../../shared/providers/kafka.ts'
import { asBuffer } from '../../support/bytes.ts'
import { adaptWith, carriedParts } from '../common/adapt.ts'
import { outcomeUnknown } from '../common/failures.ts'
import { flattenHeaders, headerBytes } from '../common/flat-headers.ts'
import { byOwner, eachAccepted, failed, inHalves, unconfirmed } from '../common/results.ts'
import { numberAtMost, readSendFields } from '../common/send-fields.ts'
import type { ItemResult, Publish } from '../contract.ts'
import type { Cluster, Topic } from './cluster.ts'
import type { Link } from './link.ts'

const ALL_REPLICAS = -1
const REPLICATION_TIMEOUT_MS = 20_000
/** Within the default limit of a batch, with room for headers. */
const BATCH_BYTES = 768 * 1024

function toRecord(outgoing: Outgoing, { name, partitions }: Topic, keylessPartition: number): MessageRecord {
  const fields = readSendFields(outgoing, kafkaManifest)
  const key = outgoing.key && asBuffer(outgoing.key)
  const hashed = key ? (murmur2(key) & 0x7fffffff) % partitions.length : keylessPartition
  // Each name is a Buffer of its own, so the map keeps repeats. The client writes null as Kafka's null.
  const headers = outgoing.headers.map((header): [Buffer, Buffer] => [
    Buffer.from(header.name),
    (header.type === 'null' ? null : headerBytes(header)) as Buffer,
  ])
  return {
    topic: name,
    partition: numberAtMost(partitions.length - 1, fields, 'partition') ?? hashed,
    timestamp: BigInt(numberAtMost(Number.MAX_SAFE_INTEGER, fields, 'timestamp') ?? Date.now()),
    key,
    value: (outgoing.body && asBuffer(outgoing.body)) as Buffer,
    headers: new Map(headers),
  }
}

async function produce(link: Link, records: MessageRecord[]): Promise<ItemResult[]> {
  const halved = (): Promise<ItemResult[]> =>
    inHalves(
      records,
      (half) => produce(link, [...half]),
      ({ key }) => key?.toString('latin1'),
    )
  const bytes = records.reduce((sum, { value }) => sum + (value?.length ?? 0), 0)
  if (records.length > 1 && bytes > BATCH_BYTES) return halved()
  if (link.failure) return records.map(() => failed(link.failure))
  try {
    const answer = await link.call([produceV7.api, produceV3.api], ALL_REPLICAS, REPLICATION_TIMEOUT_MS, records, {})
    const confirm = typeof answer === 'object' && answer.responses[0]?.partitionResponses[0]
    if (!confirm) throw outcomeUnknown('The answer left these records out.')
    return records.map((_, index) => ({ ok: true, id: `${confirm.index}:${confirm.baseOffset + BigInt(index)}` }))
  } catch (error) {
    // One bad record makes the broker refuse its whole batch, of which nothing is then stored.
    if (records.length > 1 && isFailure(error, 'too-large', 'invalid-input')) return halved()
    return records.map(() => unconfirmed(error))
  }
}

async function send(cluster: Cluster, name: string, batch: readonly Outgoing[]): Promise<ItemResult[]> {
  let topic: Topic
  try {
    topic = await cluster.topic(name)
  } catch (error) {
    return batch.map(() => failed(error))
  }
  const keylessPartition = randomInt(topic.partitions.length)
  const toPartition = (partition: number, records: readonly MessageRecord[]): Promise<ItemResult[]> =>
    cluster.broker(topic.partitions[partition]?.leaderId ?? -1).then(
      (link) => produce(link, [...records]),
      (error: unknown) => records.map(() => failed(error)),
    )
  return eachAccepted(
    batch,
    (outgoing) => toRecord(outgoing, topic, keylessPartition),
    (records) => byOwner(records, ({ partition = 0 }) => partition, toPartition),
  )
}

export function topicPublish(cluster: Cluster, name: string): Publish {
  return {
    adapt: (message) =>
      adaptWith(message, (losses) => ({
        body: message.body,
        headers: flattenHeaders(message.headers, losses, ['binary', 'null']),
        ...carriedParts(message, kafkaManifest, losses),
      })),
    send: (batch) => send(cluster, name, batch),
  }
}
