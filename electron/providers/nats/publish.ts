import { headers as createHeaders, errors, type MsgHdrs } from '@nats-io/transport-node'
import pMap from 'p-map'
import { Failure } from '../../../shared/model/errors.ts'
import { stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { natsManifest } from '../../../shared/providers/nats.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid, outcomeUnknown } from '../common/failures.ts'
import { flattenHeaders } from '../common/flat-headers.ts'
import { eachAccepted, failed, OK, unconfirmed } from '../common/results.ts'
import { readSendFields } from '../common/send-fields.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { Adapted, ItemResult, Publish } from '../contract.ts'
import { natsFailure } from './errors.ts'
import type { Link } from './link.ts'
import { checkSubject, hasWildcard, matches } from './names.ts'

interface Packet {
  readonly subject: string
  readonly body: Uint8Array
  readonly headers?: MsgHdrs
  readonly reply?: string
}

interface PublishAnswer {
  readonly stream?: string
  readonly seq?: number
  readonly duplicate?: boolean
  readonly error?: { readonly description: string }
}

/** A stream obeys these: they would have a copy swallowed, refused or expired, or make it purge others. */
const INSTRUCTION = /^Nats-(Msg-Id$|Expected-|Rollup$|TTL$|Batch-|Schedule|Incr$)/i
const INSTRUCTIONS_DROPPED =
  "Nats-Msg-Id and JetStream's other instructions are left out, so that the copy is simply stored."
const UNCONFIRMED_AT_ONCE = 256

const fitsHeader = (header: TypedHeader): boolean =>
  /^[!-9;-~]+$/.test(header.name) && !/^\s|\s$|[\r\n]/.test(valueText(header))

const onlySubject = ([first, ...others]: readonly string[]): string | undefined =>
  first && others.length === 0 && !hasWildcard(first) ? first : undefined

function toPacket(outgoing: Outgoing, filters: readonly string[]): Packet {
  const fields = readSendFields(outgoing, natsManifest)
  const subject = fields.get('natsSubject') ?? onlySubject(filters)
  if (!subject || hasWildcard(checkSubject(subject)) || !filters.some((filter) => matches(filter, subject))) {
    throw invalid(`The message needs one subject within ${filters.join(', ')}.`, 'Set natsSubject, with no wildcard.')
  }
  const headers = outgoing.headers.length > 0 ? createHeaders() : undefined
  for (const header of outgoing.headers) {
    if (!fitsHeader(header)) {
      throw invalid(
        `NATS cannot carry the header "${header.name}".`,
        'Use an ASCII name, and one line with no outer spaces.',
      )
    }
    headers?.append(header.name, valueText(header))
  }
  const reply = fields.get(PROPERTY.replyTo)
  return { subject, body: requireBody(outgoing.body, natsManifest), headers, reply: reply && checkSubject(reply) }
}

function adapt(message: Message, filters: readonly string[]): Adapted {
  const note = message.headers.some(({ name }) => INSTRUCTION.test(name)) ? INSTRUCTIONS_DROPPED : undefined
  const copy = (losses: string[]): Outgoing => {
    const body = requireBody(message.body, natsManifest)
    if (carriedParts(message, natsManifest, losses).properties.length > 0) losses.push('The reply address is dropped.')
    const kept = message.headers.filter((header) => {
      if (!fitsHeader(header)) losses.push(`Header "${header.name}" is dropped: NATS cannot carry it as it is.`)
      return fitsHeader(header) && !INSTRUCTION.test(header.name)
    })
    const { source } = message
    const properties = source && !onlySubject(filters) ? [stringHeader('natsSubject', source)] : []
    return { body, headers: flattenHeaders(kept, losses), properties }
  }
  return adaptWith(message, copy, note)
}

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
