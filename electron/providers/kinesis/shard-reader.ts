import {
  type _Record,
  GetRecordsCommand,
  GetShardIteratorCommand,
  type GetShardIteratorInput,
  type Shard,
} from '@aws-sdk/client-kinesis'
import { isFailure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { pause } from '../../support/pause.ts'
import { subRecords } from './aggregate.ts'
import { isClosed, type Stream } from './stream.ts'

export type IteratorStart = Pick<GetShardIteratorInput, 'ShardIteratorType' | 'StartingSequenceNumber' | 'Timestamp'>

/** Real consumers share a shard's five reads and 2 MB a second. */
const POLL_MS = 1_000
const EMULATOR_POLL_MS = 50
const ANSWER_BYTES = 1024 * 1024
const FIRST_LIMIT = 10
const THROTTLED_TRIES = 5
/** An iterator dies after five minutes. */
const ITERATOR_LIFE_MS = 240_000

function toMessage({ arn }: Stream, shardId: string, record: _Record): Message {
  const { SequenceNumber, PartitionKey = '', Data, EncryptionType } = record
  const sentAt = record.ApproximateArrivalTimestamp?.getTime()
  return {
    id: `${shardId}:${SequenceNumber}`,
    body: Data ?? new Uint8Array(),
    decoded: Data && subRecords(Data),
    key: Buffer.from(PartitionKey),
    headers: [],
    properties: [],
    sentAt,
    partition: shardId,
    position: SequenceNumber,
    native: {
      StreamARN: arn,
      ShardId: shardId,
      SequenceNumber,
      PartitionKey,
      ApproximateArrivalTimestamp: sentAt && sentAt / 1000,
      EncryptionType,
    },
  }
}

/** Reads one shard at a pace that leaves room for its real consumers. */
export class ShardReader {
  readonly id: string
  /** True once it has read all that the shard held when it began. */
  caughtUp = false
  /** True once a closed shard has no more. */
  ended = false
  readonly #stream: Stream
  readonly #wasClosed: boolean
  readonly #signal: AbortSignal
  #start: IteratorStart
  #iterator: string | undefined
  #issuedAt = 0
  #polledAt = 0
  #limit = FIRST_LIMIT
  /** The time of the shard's newest record when reading began, by the service's own clock. */
  #tipAt: number | undefined

  constructor(stream: Stream, shard: Shard, start: IteratorStart, signal: AbortSignal) {
    this.id = String(shard.ShardId)
    this.#stream = stream
    this.#wasClosed = isClosed(shard)
    this.#start = start
    this.#signal = signal
  }

  async open(): Promise<void> {
    const { kinesis, ref } = this.#stream
    const command = new GetShardIteratorCommand({ ...ref, ShardId: this.id, ...this.#start })
    const answer = await this.#patiently(() =>
      kinesis.call('kinesis:GetShardIterator', (client) => client.send(command, { abortSignal: this.#signal })),
    )
    this.#iterator = answer.ShardIterator
    this.#issuedAt = Date.now()
    // A new LATEST iterator would skip what came in between.
    if (this.#start.ShardIteratorType === 'LATEST')
      this.#start = { ShardIteratorType: 'AT_TIMESTAMP', Timestamp: new Date() }
  }

  /** An empty answer is not the end; `caughtUp` and `ended` say that. */
  async poll(): Promise<Message[]> {
    const { kinesis } = this.#stream
    const dueAt = this.#polledAt + (kinesis.emulated ? EMULATOR_POLL_MS : POLL_MS)
    await pause(Math.max(0, dueAt - Date.now()), this.#signal)
    if (Date.now() - this.#issuedAt > ITERATOR_LIFE_MS) await this.open()
    const Limit = this.#limit
    const command = new GetRecordsCommand({ ShardIterator: this.#iterator, Limit, ...this.#arnIfNamed() })
    const answer = await this.#patiently(() =>
      kinesis.call('kinesis:GetRecords', (client) => client.send(command, { abortSignal: this.#signal })),
    )
    const { Records = [], MillisBehindLatest: behind = 0 } = answer
    this.#iterator = answer.NextShardIterator
    this.#issuedAt = this.#polledAt = Date.now()
    const messages = Records.map((record) => toMessage(this.#stream, this.id, record))
    const last = messages.at(-1)
    if (last) {
      this.#start = { ShardIteratorType: 'AFTER_SEQUENCE_NUMBER', StartingSequenceNumber: last.position }
      this.#tipAt ??= Number(last.sentAt) + behind + POLL_MS
      const bytes = messages.reduce((sum, { body }) => sum + (body?.length ?? 0), 1)
      this.#limit = Math.min(10_000, Math.ceil((ANSWER_BYTES * messages.length) / bytes))
    }
    const isAtTip = behind === 0 && Records.length < Limit
    this.ended = !this.#iterator || (this.#wasClosed && behind === 0 && Records.length === 0)
    this.caughtUp ||= this.ended || (!this.#wasClosed && (isAtTip || Number(last?.sentAt) > Number(this.#tipAt)))
    return messages
  }

  /** Another account's stream has to be named in every request. */
  #arnIfNamed(): { readonly StreamARN?: string } {
    return 'StreamARN' in this.#stream.ref ? this.#stream.ref : {}
  }

  async #patiently<T>(request: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await request()
      } catch (error) {
        if (!isFailure(error, 'throttled') || tries === THROTTLED_TRIES) throw error
        await pause(POLL_MS * tries, this.#signal)
      }
    }
  }
}
