import { isNumericType, type TypedHeader, type TypedValue } from '../../../shared/model/headers.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Spelled } from './bytes.ts'
import { type Decoded, layerNames } from './decode.ts'
import { JSON_NUMBER, JsonText } from './json-text.ts'
import { isoTime } from './time.ts'
import type { Value, ValueObject } from './value.ts'

export interface Origin {
  readonly provider: string
  readonly destination: string
}

export interface ShownHandle {
  readonly kind: string
  readonly value: string
}

/** What a trigger input is made from. The last two are costly, and are worked out only when read. */
export interface InputSource {
  readonly message: Message
  readonly origin: Origin
  readonly handle?: ShownHandle
  readonly raw?: Spelled
  readonly decoded: Decoded
}

const MEMBERS = {
  provider: ({ origin }) => origin.provider,
  destination: ({ message, origin }) => message.source ?? origin.destination,
  messageId: ({ message }) => message.id,
  body: ({ raw }) => raw?.text ?? null,
  bodyEncoding: ({ raw }) => raw?.encoding ?? 'utf8',
  json: ({ decoded }) => decoded.json,
  layers: ({ decoded }) => layerNames(decoded),
  headers: ({ message }) => headersValue(message.headers),
  sentAt: ({ message }) => isoTime(message.sentAt),
  receiveCount: ({ message }) => message.deliveries,
  redelivered: ({ message }) => message.redelivered,
  correlationId: ({ message }) => message.correlationId,
  groupId: ({ message }) => message.groupId,
  position: ({ message }) => message.position,
  deadLetter: ({ message: { deadLetter } }) => deadLetter && { ...deadLetter, at: isoTime(deadLetter.at) },
  unreadable: ({ message }) => message.unreadable,
  handle: ({ handle }) => handle && { ...handle },
  native: ({ message }) => message.native,
} satisfies Record<string, (source: InputSource) => Value | undefined>

export const INPUT_MEMBERS: readonly string[] = Object.keys(MEMBERS)
export const DERIVED_MEMBERS: readonly string[] = ['json', 'layers']

/** With `members`, which must be among `INPUT_MEMBERS`, only those are worked out. */
export function triggerInput(source: InputSource, members = INPUT_MEMBERS): ValueObject {
  const input: Record<string, Value | undefined> = {}
  for (const name of members) input[name] = MEMBERS[name as keyof typeof MEMBERS](source)
  return input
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
