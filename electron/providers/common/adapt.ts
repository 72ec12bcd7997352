import { Failure } from '../../../shared/model/errors.ts'
import type { TypedHeader } from '../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import type { ProviderManifest } from '../../../shared/providers/manifest.ts'
import type { Adapted } from '../contract.ts'
import { failed } from './results.ts'

/** IDs and names are text here, while a broker may let them be any bytes. Decoding leaves this in place of those. */
const REPLACEMENT = '\uFFFD'

function nameDamagedText({ correlationId, properties, headers }: Outgoing, losses: string[]): void {
  if (correlationId?.includes(REPLACEMENT)) losses.push(damaged('correlationId'))
  for (const { name, value } of properties) {
    if (typeof value === 'string' && value.includes(REPLACEMENT)) losses.push(damaged(name))
  }
  if (headers.some(hasDamagedName)) losses.push(damaged('name of a header'))
}

const hasDamagedName = ({ name }: TypedHeader): boolean => name.includes(REPLACEMENT)
const damaged = (part: string): string => `The ${part} is not UTF-8, and the copy has U+FFFD for its other bytes.`

/** The headers or properties that fit. Each of the others is named as a loss, in the words that `dropped` gives. */
export function thoseThatFit(
  parts: readonly TypedHeader[],
  fits: (part: TypedHeader) => boolean,
  losses: string[],
  dropped: (name: string) => string,
): TypedHeader[] {
  return parts.filter((part) => {
    if (fits(part)) return true
    losses.push(dropped(part.name))
    return false
  })
}

/** Runs a provider's adaptation, which names each loss as it goes and throws for what cannot be carried at all. */
export function adaptWith(message: Message, build: (losses: string[]) => Outgoing, note?: string): Adapted {
  try {
    if (message.unreadable) {
      throw new Failure('unsupported', message.unreadable, "Move it with the broker's own tools.")
    }
    const losses: string[] = []
    const outgoing = build(losses)
    nameDamagedText(outgoing, losses)
    return { ok: true, outgoing, losses, note }
  } catch (error) {
    return failed(error)
  }
}

/** These describe the first send, and would delay, expire or swallow a copy. */
const SPENT: Readonly<Record<string, string>> = {
  [PROPERTY.ttlMs]: 'The expiry is dropped, so the copy does not expire.',
  [PROPERTY.delaySeconds]: 'The delay is dropped.',
}

/** The parts of a message, other than body and headers, that the target has a place for. */
export function carriedParts(
  message: Message,
  target: ProviderManifest,
  losses: string[],
): Pick<Outgoing, 'key' | 'correlationId' | 'groupId'> & { properties: TypedHeader[] } {
  const carried = <Part extends 'key' | 'correlationId' | 'groupId'>(part: Part): Message[Part] | undefined => {
    if (message[part] === undefined || target.sendParts.includes(part)) return message[part]
    losses.push(`The ${part} is dropped: ${target.label} has none.`)
    return undefined
  }
  const properties = message.properties.filter(({ name }) => {
    if (name === PROPERTY.deduplicationId) return false
    const known = target.sendFields.some((field) => field.name === name)
    if (Object.hasOwn(SPENT, name)) losses.push(String(SPENT[name]))
    else if (known) return true
    // A target without the flag stores every message.
    else if (name !== PROPERTY.persistent) losses.push(`The ${name} property is dropped: ${target.label} has none.`)
    return false
  })
  return { properties, key: carried('key'), correlationId: carried('correlationId'), groupId: carried('groupId') }
}

export function requireBody(body: Uint8Array | null, target: ProviderManifest): Uint8Array {
  if (body) return body
  throw new Failure(
    'unsupported',
    `${target.label} cannot carry a message that has no body, which differs from an empty one.`,
    'Choose a target that has tombstones, or export the message to a file.',
  )
}
