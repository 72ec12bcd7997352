import { headers as createHeaders, type MsgHdrs } from '@nats-io/transport-node'
import { stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { natsManifest } from '../../../shared/providers/nats.ts'
import { adaptWith, carriedParts, requireBody, thoseThatFit } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { flattenHeaders } from '../common/flat-headers.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { Adapted } from '../contract.ts'
import { checkSubject, hasWildcard, matches } from './names.ts'

export interface Packet {
  readonly subject: string
  readonly body: Uint8Array
  readonly headers?: MsgHdrs
  readonly reply?: string
}

/** A stream obeys these: they would have a copy swallowed, refused or expired, or make it purge others. */
const INSTRUCTION = /^Nats-(Msg-Id$|Expected-|Rollup$|TTL$|Batch-|Schedule|Incr$)/i
const INSTRUCTIONS_DROPPED =
  "Nats-Msg-Id and JetStream's other instructions are left out, so that the copy is simply stored."

const fitsHeader = (header: TypedHeader): boolean =>
  /^[!-9;-~]+$/.test(header.name) && !/^\s|\s$|[\r\n]/.test(valueText(header))

const onlySubject = ([first, ...others]: readonly string[]): string | undefined =>
  first && others.length === 0 && !hasWildcard(first) ? first : undefined

export function toPacket(outgoing: Outgoing, filters: readonly string[]): Packet {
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

export function adapt(message: Message, filters: readonly string[]): Adapted {
  const note = message.headers.some(({ name }) => INSTRUCTION.test(name)) ? INSTRUCTIONS_DROPPED : undefined
  const copy = (losses: string[]): Outgoing => {
    const body = requireBody(message.body, natsManifest)
    if (carriedParts(message, natsManifest, losses).properties.length > 0) losses.push('The reply address is dropped.')
    const dropped = (name: string): string => `Header "${name}" is dropped: NATS cannot carry it as it is.`
    const kept = thoseThatFit(message.headers, fitsHeader, losses, dropped).filter(
      ({ name }) => !INSTRUCTION.test(name),
    )
    const { source } = message
    const properties = source && !onlySubject(filters) ? [stringHeader('natsSubject', source)] : []
    return { body, headers: flattenHeaders(kept, losses), properties }
  }
  return adaptWith(message, copy, note)
}
