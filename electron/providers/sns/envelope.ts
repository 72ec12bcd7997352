import { z } from 'zod'
import { stringHeader } from '../../../shared/model/headers.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { attributeHeader } from '../common/aws/attributes.ts'

/** A line break in a signed field would let one field pass for two. */
const oneLine = z.string().regex(/^[^\r\n]*$/)

const envelopeSchema = z.object({
  Type: z.enum(['Notification', 'SubscriptionConfirmation', 'UnsubscribeConfirmation']),
  MessageId: oneLine,
  TopicArn: oneLine,
  Message: z.string(),
  Timestamp: oneLine,
  Subject: oneLine.nullish(),
  Token: oneLine.optional(),
  SubscribeURL: oneLine.optional(),
  SequenceNumber: z.string().optional(),
  SignatureVersion: z.string().optional(),
  Signature: z.string().optional(),
  SigningCertURL: z.string().optional(),
  MessageAttributes: z.record(z.string(), z.object({ Type: z.string(), Value: z.string().default('') })).optional(),
})

export type Envelope = z.infer<typeof envelopeSchema>

export function parseEnvelope(text: string): Envelope | undefined {
  return envelopeSchema.safeParse(tryParseJson(text)).data
}

/** The body is what was published. The UnsubscribeURL is left out, since anyone who has it can unsubscribe. */
export function toMessage({ Message: text, MessageAttributes = {}, ...native }: Envelope): Message {
  return {
    id: native.MessageId,
    body: Buffer.from(text),
    headers: Object.entries(MessageAttributes).map(([name, { Type, Value }]) => attributeHeader(name, Type, Value)),
    properties: native.Subject ? [stringHeader(PROPERTY.subject, native.Subject)] : [],
    sentAt: Date.parse(native.Timestamp) || undefined,
    native,
  }
}
