import { isNumericType, type TypedHeader, type TypedValue } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import { type Decoded, layerNames } from './decode.ts'
import { JsonText } from './json-text.ts'
import type { Value, ValueObject } from './value.ts'

export interface Origin {
  readonly provider: string
  readonly destination: string
}

export interface ShownHandle {
  readonly kind: string
  readonly value: string
}

export const INPUT_MEMBERS: readonly string[] = [
  ...['provider', 'destination', 'messageId', 'body', 'bodyEncoding', 'json', 'layers', 'headers', 'sentAt'],
  ...['receiveCount', 'redelivered', 'correlationId', 'groupId', 'position', 'deadLetter', 'unreadable', 'handle'],
  'native',
]
export const DERIVED_MEMBERS: readonly string[] = ['json', 'layers']

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/

export function triggerInput(message: Message, decoded: Decoded, origin: Origin, handle?: ShownHandle): ValueObject {
  const { deadLetter } = message
  return {
    provider: origin.provider,
    destination: message.source ?? origin.destination,
    messageId: message.id,
    body: decoded.raw?.text ?? null,
    bodyEncoding: decoded.raw?.encoding ?? 'utf8',
    json: decoded.json,
    layers: layerNames(decoded),
    headers: headersValue(message.headers),
    sentAt: isoTime(message.sentAt),
    receiveCount: message.deliveries,
    redelivered: message.redelivered,
    correlationId: message.correlationId,
    groupId: message.groupId,
    position: message.position,
    deadLetter: deadLetter && { ...deadLetter, at: isoTime(deadLetter.at) },
    unreadable: message.unreadable,
    handle: handle && { ...handle },
    native: message.native,
  }
}

/** Undefined too for a time that a producer set beyond the calendar. */
export function isoTime(at: number | undefined): string | undefined {
  return at === undefined ? undefined : (new Date(at).toJSON() ?? undefined)
}

function headersValue(headers: readonly TypedHeader[]): ValueObject {
  if (headers.length === 0) return {}
  return Object.fromEntries(
    [...Map.groupBy(headers, (header) => header.name)].map(([name, repeats]) => {
      const values = repeats.map(headerValue)
      return [name, values.length > 1 ? values : values[0]]
    }),
  )
}

function headerValue(typed: TypedValue): Value {
  switch (typed.type) {
    case 'list':
      return typed.value.map(headerValue)
    case 'map':
      return headersValue(typed.value)
    case 'boolean':
    case 'null':
      return typed.value
    case 'timestamp':
      return isoTime(Number(typed.value)) ?? typed.value
    default:
      return isNumericType(typed.type) && JSON_NUMBER.test(typed.value) ? new JsonText(typed.value) : typed.value
  }
}
