import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import { Failure } from '../../../../shared/model/errors.ts'
import { stringHeader } from '../../../../shared/model/headers.ts'
import { type Message, type Outgoing, PROPERTY } from '../../../../shared/model/message.ts'
import type { ProviderManifest } from '../../../../shared/providers/manifest.ts'
import type { Adapted } from '../../contract.ts'
import { adaptWith, carriedParts } from '../adapt.ts'
import { bodyAs } from '../bytes.ts'
import { invalid } from '../failures.ts'
import { readSendFields } from '../send-fields.ts'
import { type Attribute, adaptHeaders, attributeBytes, FORBIDDEN_CHARACTER, toAttributes } from './attributes.ts'

/** What a queue or a topic accepts. */
export interface Target {
  readonly manifest: ProviderManifest
  readonly maxBytes: number
  readonly fifo: boolean
  readonly deduplicatesByContent: boolean
}

/** A checked message, in the words that SQS and SNS share. */
export interface Prepared {
  readonly text: string
  readonly bytes: number
  readonly fields: ReadonlyMap<string, string>
  readonly common: {
    readonly MessageAttributes?: Record<string, Attribute>
    readonly MessageGroupId?: string
    readonly MessageDeduplicationId?: string
  }
}

const FIFO_ID = /^[!-~]{1,128}$/
const FALLBACK_GROUP = 'queuelens'

function bodyText(body: Uint8Array | null, { label }: ProviderManifest): string {
  if (!body?.length)
    throw invalid(`${label} takes no empty body.`, 'Give the message a body, or choose another target.')
  const text = bodyAs('utf8', body)
  if (!isUtf8(body) || FORBIDDEN_CHARACTER.test(text)) {
    throw invalid(
      `${label} carries only text, and this body is binary or holds control characters.`,
      'Encode it as base64 first, or choose another target.',
    )
  }
  return text
}

export function prepare(outgoing: Outgoing, { manifest, maxBytes, fifo, deduplicatesByContent }: Target): Prepared {
  const fields = readSendFields(outgoing, manifest)
  const text = bodyText(outgoing.body, manifest)
  const attributes = toAttributes(outgoing.headers)
  const bytes = Buffer.byteLength(text) + attributeBytes(attributes)
  if (bytes > maxBytes) {
    const message = `The message is ${bytes} bytes with its attributes, and this destination takes ${maxBytes}.`
    throw new Failure('too-large', message, 'Send a smaller message, or raise the maximum size.')
  }
  const { groupId } = outgoing
  const givenId = fields.get(PROPERTY.deduplicationId)
  if (fifo && !groupId) throw invalid('A FIFO destination needs a group ID.', 'Give the message a group ID.')
  if (!fifo && givenId) throw invalid('Only a FIFO destination takes a deduplication ID.', 'Leave it blank.')
  if ([groupId, givenId].some((id) => id !== undefined && !FIFO_ID.test(id))) {
    throw invalid('A group or deduplication ID is not valid.', 'Use up to 128 ASCII characters, without spaces.')
  }
  const common = {
    MessageAttributes: outgoing.headers.length > 0 ? attributes : undefined,
    MessageGroupId: groupId,
    MessageDeduplicationId: givenId ?? (fifo && !deduplicatesByContent ? randomUUID() : undefined),
  }
  return { text, bytes, fields, common }
}

export function adaptFor(target: Target, message: Message): Adapted {
  return adaptWith(message, (losses) => {
    const { properties, groupId } = carriedParts(message, target.manifest, losses)
    const usableGroup = groupId !== undefined && FIFO_ID.test(groupId) ? groupId : undefined
    if (groupId !== usableGroup) losses.push('The group ID is dropped: it has characters that AWS does not allow.')
    if (target.fifo && !usableGroup) losses.push(`A message without a group joins the group "${FALLBACK_GROUP}".`)
    // A reused id is accepted and then silently dropped for five minutes.
    if (target.fifo) properties.push(stringHeader(PROPERTY.deduplicationId, randomUUID()))
    const outgoing = {
      body: message.body,
      headers: adaptHeaders(message.headers, losses),
      properties,
      groupId: usableGroup ?? (target.fifo ? FALLBACK_GROUP : undefined),
    }
    prepare(outgoing, target)
    return outgoing
  })
}
