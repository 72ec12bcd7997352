import { errors } from '@nats-io/transport-node'
import pMap from 'p-map'
import { Failure } from '../../../shared/model/errors.ts'
import { invalid, outcomeUnknown } from '../common/failures.ts'
import { eachAccepted, failed, OK, unconfirmed } from '../common/results.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { ItemResult, Publish } from '../contract.ts'
import { natsFailure } from './errors.ts'
import type { Link } from './link.ts'
import { adapt, type Packet, toPacket } from './outgoing.ts'

interface PublishAnswer {
  readonly stream?: string
  readonly seq?: number
  readonly duplicate?: boolean
  readonly error?: { readonly description: string }
}

const UNCONFIRMED_AT_ONCE = 256

/** The server reports a forbidden subject apart from any message, and before it answers the flush. */
async function publishAll(link: Link, packets: readonly Packet[]): Promise<ItemResult[]> {
  if (link.life.failure) return packets.map(() => failed(link.life.failure))
  const written = packets.map(({ subject, body, headers, reply }) => {
    try {
      link.client.publish(subject, body, { headers, reply })
      return OK
    } catch (error) {
      return failed(natsFailure(error, link.where))
    }
  })
  const refusals = new Map<string, ItemResult>()
  const stopListening = link.onServerError((error) => {
    if (error instanceof errors.PermissionViolationError)
      refusals.set(error.subject, failed(natsFailure(error, link.where)))
  })
  const flushed = await link.flush().then(() => OK, unconfirmed)
  await new Promise(setImmediate)
  stopListening()
  return packets.map(
    ({ subject }, index) => refusals.get(subject) ?? (written[index]?.ok ? flushed : (written[index] ?? flushed)),
  )
}

export function subjectPublish(link: Link, subject: string): Publish {
  return {
    unconfirmed: 'Core NATS does not confirm a message, and drops it when nobody subscribes.',
    adapt: (message) => adapt(message, [subject]),
    send: (batch) =>
      eachAccepted(
        batch,
        (outgoing) => toPacket(outgoing, [subject]),
        (packets) => publishAll(link, packets),
      ),
  }
}

async function store(link: Link, stream: string, { subject, body, headers, reply }: Packet): Promise<ItemResult> {
  if (reply) throw invalid('A message for a stream has no reply subject.', 'Put it in a header.')
  const answer = await link.ask(async () =>
    (await link.client.request(subject, body, { headers, timeout: ANSWER_TIMEOUT_MS })).json<PublishAnswer>(),
  )
  if (answer.error) {
    const code = /exceeds maximum/.test(answer.error.description) ? 'too-large' : 'broker'
    throw new Failure(code, `The stream refused it: ${answer.error.description}`, "Check the stream's limits.")
  }
  if (answer.stream !== stream) throw outcomeUnknown('Something other than the stream answered.')
  if (answer.duplicate) throw invalid('The stream dropped it as a duplicate.', 'Give it another Nats-Msg-Id, or none.')
  return { ok: true, id: `${stream}:${answer.seq}` }
}

export function streamPublish(link: Link, stream: string, subjects: readonly string[]): Publish {
  const storeAll = (packets: readonly Packet[]): Promise<ItemResult[]> =>
    pMap(packets, (packet) => store(link, stream, packet).catch(unconfirmed), { concurrency: UNCONFIRMED_AT_ONCE })
  return {
    adapt: (message) => adapt(message, subjects),
    send: (batch) => eachAccepted(batch, (outgoing) => toPacket(outgoing, subjects), storeAll),
  }
}
