import type { StoredMsg } from '@nats-io/jetstream'
import type { Msg, MsgHdrs } from '@nats-io/transport-node'
import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'

function headersOf(headers: MsgHdrs | undefined): TypedHeader[] {
  return headers ? [...headers].flatMap(([name, values]) => values.map((value) => stringHeader(name, value))) : []
}

/** The reply subject of a JetStream delivery acknowledges it, which makes it a handle. */
const isAckSubject = (reply: string): boolean => reply.startsWith('$JS.ACK.')

/** The reply subject is not a property, since the answer to a copy would go to the first asker. */
export function liveMessage({ subject, reply, data, headers }: Msg): Message {
  const native = { subject, reply: reply && !isAckSubject(reply) ? reply : undefined }
  return { body: data, source: subject, headers: headersOf(headers), properties: [], native }
}

export function storedMessage(stream: string, { subject, seq, data, header, time, timestamp }: StoredMsg): Message {
  return {
    id: `${stream}:${seq}`,
    body: data,
    source: subject,
    headers: headersOf(header),
    properties: [],
    sentAt: time.getTime(),
    position: String(seq),
    native: { stream, subject, seq, time: timestamp },
  }
}

export function deliveredMessage(delivered: Msg): Message {
  // Newer servers put a domain and an account before these tokens.
  const tokens = String(delivered.reply).split('.')
  const [stream, consumer, count, seq, consumerSeq, nanoseconds, pending] = tokens.slice(tokens.length > 9 ? 4 : 2)
  return {
    ...liveMessage(delivered),
    id: `${stream}:${seq}`,
    sentAt: Number(nanoseconds?.slice(0, -6)),
    deliveries: Number(count),
    redelivered: Number(count) > 1,
    position: seq,
    native: {
      stream,
      consumer,
      subject: delivered.subject,
      seq: Number(seq),
      consumer_seq: Number(consumerSeq),
      num_pending: Number(pending),
    },
  }
}
