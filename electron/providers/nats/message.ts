import type { StoredMsg } from '@nats-io/jetstream'
import type { Msg } from '@nats-io/transport-node'
import type { Message } from '../../../shared/model/message.ts'
import { liveHeaders, storedHeaders } from './headers.ts'

/** The reply subject of a JetStream delivery acknowledges it, which makes it a handle. */
const isAckSubject = (reply: string): boolean => reply.startsWith('$JS.ACK.')

/** The reply subject is not a property, since the answer to a copy would go to the first asker. */
export function liveMessage(message: Msg): Message {
  const { subject, reply, data } = message
  const native = { subject, reply: reply && !isAckSubject(reply) ? reply : undefined }
  return { body: data, source: subject, headers: liveHeaders(message), properties: [], native }
}

export function storedMessage(stream: string, stored: StoredMsg): Message {
  const { subject, seq, data, time, timestamp } = stored
  return {
    id: `${stream}:${seq}`,
    body: data,
    source: subject,
    headers: storedHeaders(stored),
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
