import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import type { Message, Outgoing } from '../../../shared/model/message.ts'
import { pubSubManifest } from '../../../shared/providers/pubsub.ts'
import { adaptWith, carriedParts, requireBody, thoseThatFit } from '../common/adapt.ts'
import { invalid, unless } from '../common/failures.ts'
import { flattenHeaders, lastOfEachName, repeatedName } from '../common/flat-headers.ts'
import { byOwner, eachAccepted, failed, inHalves, unconfirmed } from '../common/results.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { Adapted, ItemResult, Publish } from '../contract.ts'
import type { Project } from './project.ts'
import type { OutgoingMessage } from './protocol.ts'
import { DEAD_LETTER_ATTRIBUTE } from './pull.ts'
import { TAP_PREFIX } from './tap.ts'

const MOST_BYTES = 10_000_000
const BATCH_BYTES = 4_000_000
const BATCH_MESSAGES = 1000
const NO_SUBSCRIPTION = new Failure(
  'unroutable',
  'The topic has no subscription, so the message would reach nobody.',
  'Create a subscription first.',
)

const isAttribute = (header: TypedHeader): boolean =>
  /^(?!goog)./.test(header.name) &&
  Buffer.byteLength(header.name) <= 256 &&
  Buffer.byteLength(valueText(header)) <= 1024

function toPubSub(outgoing: Outgoing): OutgoingMessage {
  readSendFields(outgoing, pubSubManifest)
  const { headers, groupId } = outgoing
  const data = requireBody(outgoing.body, pubSubManifest)
  const refused = repeatedName(headers) ?? headers.find((header) => !isAttribute(header))?.name
  if (refused !== undefined) {
    throw invalid(
      `Pub/Sub cannot carry the attribute "${refused}".`,
      'Give it once, within 1,024 bytes, and not as goog….',
    )
  }
  if (data.length === 0 && headers.length === 0)
    throw invalid('Pub/Sub takes no empty message.', 'Give it a body or an attribute.')
  if (data.length > MOST_BYTES)
    throw new Failure('too-large', 'Pub/Sub takes at most 10 MB.', 'Send a smaller message.')
  return {
    data,
    attributes: headers.map((header) => ({ name: header.name, value: valueText(header) })),
    orderingKey: groupId,
  }
}

function adapt(message: Message): Adapted {
  const isDeathRecord = ({ name }: TypedHeader): boolean => name.startsWith(DEAD_LETTER_ATTRIBUTE)
  const note = message.headers.some(isDeathRecord)
    ? 'The attributes that record its dead-lettering are left out.'
    : undefined
  const copy = (losses: string[]): Outgoing => {
    const { properties, groupId } = carriedParts(message, pubSubManifest, losses)
    const dropped = (name: string): string => `Header "${name}" is dropped: its name is reserved, or it is too long.`
    const fitting = thoseThatFit(lastOfEachName(message.headers, losses), isAttribute, losses, dropped)
    const headers = fitting.filter((header) => !isDeathRecord(header))
    const outgoing = { body: message.body, headers: flattenHeaders(headers, losses), properties, groupId }
    toPubSub(outgoing)
    return outgoing
  }
  return adaptWith(message, copy, note)
}

async function publish(project: Project, topic: string, messages: readonly OutgoingMessage[]): Promise<ItemResult[]> {
  const halved = (): Promise<ItemResult[]> =>
    inHalves(
      messages,
      (half) => publish(project, topic, half),
      ({ orderingKey }) => orderingKey,
    )
  const bytes = messages.reduce((sum, { data }) => sum + data.length, 0)
  if (messages.length > BATCH_MESSAGES || (messages.length > 1 && bytes > BATCH_BYTES)) return halved()
  try {
    const { messageIds } = await project.call<{ messageIds: string[] }>('Publisher.Publish', { topic, messages })
    return messages.map((_, index) => ({ ok: true, id: messageIds[index] }))
  } catch (error) {
    // One message that breaks the topic's schema makes Pub/Sub refuse the whole request.
    if (isFailure(error, 'invalid-input') && messages.length > 1) return halved()
    return messages.map(() => unconfirmed(error))
  }
}

export function topicPublish(project: Project, topic: string): Publish {
  async function send(messages: readonly OutgoingMessage[], signal: AbortSignal): Promise<ItemResult[]> {
    try {
      const subscribers = await unless(['forbidden'], project.subscribersOf(topic, signal))
      if (subscribers?.every((name) => name.includes(`/${TAP_PREFIX}`))) throw NO_SUBSCRIPTION
    } catch (error) {
      return messages.map(() => failed(error))
    }
    // One request holds one ordering key.
    return byOwner(
      messages,
      ({ orderingKey }) => orderingKey,
      (_key, group) => publish(project, topic, group),
    )
  }
  return { adapt, send: (batch, { signal }) => eachAccepted(batch, toPubSub, (messages) => send(messages, signal)) }
}
