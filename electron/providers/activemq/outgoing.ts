import { isUtf8 } from 'node:buffer'
import { Failure } from '../../../shared/model/errors.ts'
import { headerText, stringHeader, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { activeMqManifest } from '../../../shared/providers/activemq.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { numberAtMost, readSendFields } from '../common/send-fields.ts'
import type { Adapted } from '../contract.ts'
import { DELAY_HEADER, FAILURE_CAUSE, GROUP_HEADER, RESERVED_HEADERS, TEXT_PROPERTIES } from './message.ts'
import type { StompHeaders } from './stompit-client.ts'

export interface SendFrame {
  readonly headers: StompHeaders
  readonly body: Uint8Array
}

const MAX_HEADER_BYTES = 10_000
const MAX_TTL_MS = 315_360_000_000
/** These would schedule a copy anew. */
const SPENT_HEADER = /^(AMQ_SCHEDULED_|scheduledJobId$)/
const DEATH_RECORD = [FAILURE_CAUSE, 'originalExpiration']

/** A text frame ends at its first zero byte, and an empty one cannot be told from a map message. */
function fitsTextMessage(body: Uint8Array): boolean {
  return body.length > 0 && !body.includes(0) && isUtf8(body)
}

/** Why this header cannot join the ones before it. */
function obstacle(header: TypedHeader, before: readonly TypedHeader[]): string | undefined {
  const { name } = header
  const text = valueText(header)
  if (RESERVED_HEADERS.has(name)) return 'STOMP gives that name a meaning of its own'
  if (!/^[^\s:\\\p{Cc}]+$/u.test(name)) return 'a name cannot be empty or hold a colon, a backslash or a space'
  if (before.some((other) => other.name === name)) return 'a name cannot be repeated'
  if (text.includes('\0')) return 'a value cannot hold a zero byte'
  const wireBytes = Buffer.byteLength(name + text.replace(/[\\\r\n:]/g, '..'))
  return wireBytes > MAX_HEADER_BYTES ? `a header cannot exceed ${MAX_HEADER_BYTES} bytes` : undefined
}

/** For a copy whose losses nobody is asked about. */
export function requireCarriableHeaders({ headers }: Message): void {
  for (const header of headers) {
    const reason = DEATH_RECORD.includes(header.name) ? undefined : obstacle(header, [])
    if (!reason) continue
    const message = `A copy would lose the header "${header.name}": ${reason}.`
    throw new Failure('unsupported', message, 'Move it to the dead-letter queue, and agree to that loss.')
  }
}

export function toFrame(outgoing: Outgoing, destination: string): SendFrame {
  const fields = readSendFields(outgoing, activeMqManifest)
  const body = requireBody(outgoing.body, activeMqManifest)
  const messageType = fields.get('messageType') ?? (fitsTextMessage(body) ? 'text' : 'bytes')
  if (messageType === 'text' && !fitsTextMessage(body)) {
    throw invalid('A text message must be UTF-8, not empty, and free of zero bytes.', 'Send it as bytes.')
  }
  const own = outgoing.headers.map((header, index) => {
    const reason =
      header.type === 'string' ? obstacle(header, outgoing.headers.slice(0, index)) : 'STOMP carries only strings'
    if (reason) throw invalid(`Header "${header.name}" cannot be sent: ${reason}.`, 'Change or remove that header.')
    return [header.name, valueText(header)]
  })
  const ttl = numberAtMost(MAX_TTL_MS, fields, PROPERTY.ttlMs)
  const delay = numberAtMost(MAX_TTL_MS / 1000, fields, PROPERTY.delaySeconds)
  const headers = {
    ...Object.fromEntries(own),
    ...Object.fromEntries(Object.entries(TEXT_PROPERTIES).map(([name, header]) => [header, fields.get(name)])),
    ...(delay && { [DELAY_HEADER]: String(delay * 1000) }),
    destination,
    // A length is what makes it a bytes message.
    'content-length': messageType === 'bytes' ? String(body.length) : undefined,
    persistent: fields.get(PROPERTY.persistent) ?? 'true',
    priority: numberAtMost(9, fields, PROPERTY.priority)?.toString(),
    expires: ttl ? String(Date.now() + ttl) : undefined,
    'correlation-id': outgoing.correlationId,
    [GROUP_HEADER]: outgoing.groupId,
  }
  return { headers, body }
}

export function adapt(message: Message): Adapted {
  const living = message.headers.filter(({ name }) => !DEATH_RECORD.includes(name))
  const note =
    living.length < message.headers.length ? `The record of its death (${FAILURE_CAUSE}) is dropped.` : undefined
  const copy = (losses: string[]): Outgoing => {
    const body = requireBody(message.body, activeMqManifest)
    const headers: TypedHeader[] = []
    for (const header of living) {
      const { name, type } = header
      const reason = SPENT_HEADER.test(name) ? 'it belongs to the earlier delivery' : obstacle(header, headers)
      if (reason) losses.push(`Header "${name}" is dropped: ${reason}.`)
      else headers.push(stringHeader(name, valueText(header)))
      if (!reason && type !== 'string')
        losses.push(`Header "${name}" changes from ${type} to string: STOMP carries only strings.`)
    }
    const parts = carriedParts(message, activeMqManifest, losses)
    const tooUrgent = Number(headerText(parts.properties, PROPERTY.priority)) > 9
    if (tooUrgent) losses.push('The priority is dropped: JMS has only 0 to 9.')
    // An edit may have made a text body unfit for a text message.
    const unfit = (name: string): boolean =>
      (name === PROPERTY.priority && tooUrgent) || (name === 'messageType' && !fitsTextMessage(body))
    return { ...parts, properties: parts.properties.filter(({ name }) => !unfit(name)), headers, body }
  }
  return adaptWith(message, copy, note)
}
