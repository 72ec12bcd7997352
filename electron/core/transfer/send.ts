import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { TypedHeader } from '../../../shared/model/headers.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import type { ProviderManifest } from '../../../shared/providers/manifest.ts'
import type { Publish } from '../../providers/contract.ts'
import { type Call, confirm } from '../call.ts'
import { manifestOf } from '../connections/fields.ts'
import { capability, openPlace, placeLabel, productionPoints } from '../places.ts'

type SendInput = ParsedInput<'messages.send'>

export async function send(input: SendInput, call: Call): Promise<CommandOutput<'messages.send'>> {
  const opened = await openPlace(call, input)
  const publish = capability(opened, 'publish')
  const outgoing = toOutgoing(input, manifestOf(opened.connection.provider))
  if (call.caller.surface === 'agent') checkStaysPut(publish, outgoing, opened.connection.provider)
  else confirm(call, `Send a message to ${placeLabel(opened)}?`, productionPoints(opened))
  const [result] = await publish.send([outgoing], call)
  if (result && !result.ok) throw Failure.from(result.error)
  return { id: result?.id, note: publish.unconfirmed }
}

function toOutgoing(input: SendInput, manifest: ProviderManifest): Outgoing {
  const { headers, correlationId, groupId, key } = input
  const parts = { headers: headers.length > 0, key: key !== undefined, correlationId, groupId }
  for (const [part, isGiven] of Object.entries(parts)) {
    if (!isGiven || (manifest.sendParts as readonly string[]).includes(part)) continue
    throw new Failure('invalid-input', `A ${manifest.label} message has no ${part}.`, 'Leave it out.')
  }
  const properties = Object.entries(input.fields)
    .filter(([, value]) => value !== '')
    .map(([name, value]) => property(manifest, name, value))
  return {
    body: bodyOf(input),
    key: key === undefined ? undefined : Buffer.from(key),
    headers,
    properties,
    correlationId,
    groupId,
  }
}

function bodyOf({ body, bodyEncoding }: SendInput): Buffer | null {
  if (body === null) return null
  const text = bodyEncoding === 'base64' ? body.replace(/\s/g, '') : body
  const bytes = Buffer.from(text, bodyEncoding)
  checkBodySize(bytes.length)
  if (bytes.toString(bodyEncoding) === text) return bytes
  throw new Failure(
    'invalid-input',
    `The body is not valid ${bodyEncoding === 'base64' ? 'base64' : 'Unicode text'}.`,
    'Correct it; nothing was sent.',
  )
}

export function checkBodySize(bytes: number): void {
  if (bytes <= LIMITS.bodyBytes) return
  throw new Failure(
    'too-large',
    `The body is larger than the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB.`,
    'Send a smaller one.',
  )
}

function property({ sendFields, label }: ProviderManifest, name: string, value: string): TypedHeader {
  const field = sendFields.find((each) => each.name === name)
  if (!field) {
    const known = sendFields.map((each) => each.name).join(', ') || 'none'
    throw new Failure('invalid-input', `A ${label} message has no field "${name}".`, `Its fields are: ${known}.`)
  }
  const choices = field.type === 'boolean' ? ['true', 'false'] : field.choices
  if (choices && !choices.includes(value))
    throw new Failure('invalid-input', `${field.label} cannot be "${value}".`, `Choose ${choices.join(' or ')}.`)
  return field.type === 'boolean'
    ? { name, type: 'boolean', value: value === 'true' }
    : { name, type: field.type, value }
}

/** A header such as RabbitMQ's CC would carry an agent's message to destinations that it was never granted. */
function checkStaysPut(publish: Publish, outgoing: Outgoing, provider: string): void {
  const copy = publish.adapt({ ...outgoing, native: {} }, provider)
  if (!copy.ok) throw Failure.from(copy.error)
  const dropped = outgoing.headers.find(({ name }) => !copy.outgoing.headers.some((kept) => kept.name === name))
  if (dropped)
    throw new Failure(
      'not-granted',
      `Agents cannot set the header ${dropped.name}, which the broker acts on.`,
      'Leave it out.',
    )
}
