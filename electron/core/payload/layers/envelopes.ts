import type { TypedHeader } from '../../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../../shared/model/message.ts'
import { asBuffer } from '../../../support/bytes.ts'
import { JsonText } from '../json-text.ts'
import type { Content, Layer } from './layer.ts'

type Members = Readonly<Record<string, unknown>>

/** Each gives the member that holds the payload, if the document is that kind of envelope. */
const ENVELOPES: Readonly<Record<string, (document: Members) => string | undefined>> = {
  sns: (document) =>
    document.Type === 'Notification' && 'TopicArn' in document && typeof document.Message === 'string'
      ? 'Message'
      : undefined,
  eventbridge: (document) =>
    'detail-type' in document && 'source' in document && 'detail' in document ? 'detail' : undefined,
  cloudevents: (document) =>
    'specversion' in document && 'type' in document && 'source' in document
      ? ['data', 'data_base64'].find((member) => member in document)
      : undefined,
}

export function peelEnvelope({ text, parsed }: Content): Layer | undefined {
  if (text === undefined || typeof parsed !== 'object' || parsed === null) return undefined
  for (const name in ENVELOPES) {
    const member = ENVELOPES[name]?.(parsed as Members)
    const payload = member && new JsonText(text).member(member)
    if (!payload) continue
    const isString = payload.node.type === 'string'
    const { MessageId: id } = parsed as Members
    return {
      name,
      id: typeof id === 'string' ? id : undefined,
      inner: Buffer.from(isString ? payload.node.value : payload.text),
      step: `Parse it as JSON and take \`${member}\`.`,
      wrapper: () => (edited) =>
        Buffer.from(payload.replacedBy(isString ? JSON.stringify(edited.toString()) : edited.toString())),
    }
  }
  return undefined
}

interface NotificationEnvelope {
  readonly Message: string
  readonly Subject?: string | null
  readonly MessageAttributes?: Readonly<Record<string, { readonly Type?: string; readonly Value?: string }>>
}

/** The message as it was first published, given one whose outermost layer is `sns`. */
export function publishedMessage(message: Message): Message {
  const envelope: NotificationEnvelope = JSON.parse(new TextDecoder().decode(asBuffer(message.body as Uint8Array)))
  const headers = Object.entries(envelope.MessageAttributes ?? {}).map(([name, attribute]) =>
    attributeHeader(name, String(attribute?.Type), String(attribute?.Value)),
  )
  const properties: TypedHeader[] = envelope.Subject
    ? [{ name: PROPERTY.subject, type: 'string', value: envelope.Subject }]
    : []
  return { ...message, body: Buffer.from(envelope.Message), headers, properties }
}

/** An attribute as AWS's JSON forms write it, with a type such as `Number.float`. */
export function attributeHeader(name: string, dataType: string, value: string): TypedHeader {
  const [base, ...subtype] = dataType.split('.')
  const type = base === 'Number' ? 'number' : base === 'Binary' ? 'binary' : 'string'
  return { name, type, value, ...(subtype.length > 0 && { subtype: subtype.join('.') }) }
}
