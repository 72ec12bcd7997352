import { z } from 'zod'
import { stringHeader, type TypedHeader } from '../../../../shared/model/headers.ts'
import { PROPERTY } from '../../../../shared/model/message.ts'
import { spell } from '../../payload/bytes.ts'
import { attributeHeader } from '../../payload/layers/envelopes.ts'
import type { Stored } from '../record.ts'
import { amqpProperties } from './amqp-properties.ts'
import { exactBytes, imported } from './imported.ts'

type Members = Readonly<Record<string, unknown>>

/** The output of `aws sqs receive-message`, or a Lambda event. Undefined for any other value. */
export function awsMessages(value: object): Stored[] | undefined {
  const { Messages, Records, eventSource, messages, rmqMessagesByQueue, records } = value as Members
  if (isListWith(Messages, 'MessageId') && isListWith(Messages, 'Body')) return Messages.map(queueMessage)
  if (isListWith(Records, 'Sns')) return Records.map((record) => notification(record.Sns))
  if (isListWith(Records, 'kinesis')) return Records.map((record) => streamRecord(record.kinesis))
  if (isListWith(Records, 'messageId') && isListWith(Records, 'body')) return Records.map(queueMessage)
  if (eventSource === 'aws:mq' || eventSource === 'aws:amq') return z.array(z.unknown()).parse(messages).map(jmsMessage)
  if (eventSource === 'aws:rmq') return listsIn(rmqMessagesByQueue).map(amqpMessage)
  if (eventSource === 'aws:kafka' || eventSource === 'SelfManagedKafka') return listsIn(records).map(logRecord)
  return undefined
}

function isListWith(value: unknown, member: string): value is Members[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => Object.hasOwn(item ?? {}, member))
}

function listsIn(value: unknown): unknown[] {
  return Object.values(z.record(z.string(), z.array(z.unknown())).parse(value)).flat()
}

/** The API writes `MessageId` where Lambda writes `messageId`. */
function eitherCase<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const lowerFirst = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1)
  return z.preprocess(
    (value) => Object.fromEntries(Object.entries(value ?? {}).map(([name, member]) => [lowerFirst(name), member])),
    z.object(shape),
  )
}

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined)
const numeral = z.coerce.number().optional()
const byteList = z.array(z.number()).transform((bytes) => Buffer.from(bytes))

const queueSchema = eitherCase({
  messageId: z.string(),
  body: z.string(),
  attributes: eitherCase({ sentTimestamp: numeral, approximateReceiveCount: numeral, messageGroupId: text }).optional(),
  messageAttributes: z
    .record(z.string(), eitherCase({ dataType: z.string(), stringValue: text, binaryValue: text }))
    .nullish(),
})

function queueMessage(value: unknown): Stored {
  const { messageId, body, attributes, messageAttributes } = queueSchema.parse(value)
  return imported({
    id: messageId,
    body: exactBytes(body, 'utf8'),
    headers: Object.entries(messageAttributes ?? {}).map(([name, attribute]) =>
      attributeHeader(name, attribute.dataType, attribute.stringValue ?? attribute.binaryValue ?? ''),
    ),
    sentAt: attributes?.sentTimestamp,
    deliveries: attributes?.approximateReceiveCount,
    groupId: attributes?.messageGroupId,
  })
}

const notificationSchema = eitherCase({
  messageId: text,
  message: z.string(),
  subject: text,
  timestamp: text,
  messageAttributes: z.record(z.string(), eitherCase({ type: z.string(), value: z.string() })).nullish(),
})

function notification(value: unknown): Stored {
  const { messageId, message, subject, timestamp, messageAttributes } = notificationSchema.parse(value)
  return imported({
    id: messageId,
    body: exactBytes(message, 'utf8'),
    headers: Object.entries(messageAttributes ?? {}).map(([name, each]) =>
      attributeHeader(name, each.type, each.value),
    ),
    properties: subject ? [stringHeader(PROPERTY.subject, subject)] : [],
    sentAt: Date.parse(timestamp ?? '') || undefined,
  })
}

const streamSchema = z.object({ data: z.string(), partitionKey: z.string(), sequenceNumber: text })

function streamRecord(value: unknown): Stored {
  const { data, partitionKey, sequenceNumber } = streamSchema.parse(value)
  return imported({ body: exactBytes(data, 'base64'), key: Buffer.from(partitionKey), position: sequenceNumber })
}

const jmsSchema = z.object({
  messageID: text,
  data: z.string(),
  correlationID: text,
  correlationId: text,
  timestamp: numeral,
  redelivered: z.boolean().optional(),
  properties: z.record(z.string(), z.coerce.string()).nullish(),
})

function jmsMessage(value: unknown): Stored {
  const message = jmsSchema.parse(value)
  return imported({
    id: message.messageID,
    body: exactBytes(message.data, 'base64'),
    headers: Object.entries(message.properties ?? {}).map(([name, each]) => stringHeader(name, each)),
    correlationId: message.correlationID ?? message.correlationId,
    sentAt: message.timestamp,
    redelivered: message.redelivered,
  })
}

const amqpSchema = z.object({
  data: z.string(),
  redelivered: z.boolean().optional(),
  basicProperties: z.looseObject({ headers: z.record(z.string(), z.unknown()).nullish() }),
})

function amqpMessage(value: unknown): Stored {
  const { data, redelivered, basicProperties } = amqpSchema.parse(value)
  const headers = Object.entries(basicProperties.headers ?? {}).map(([name, each]): TypedHeader => {
    if (typeof each === 'boolean') return { name, type: 'boolean', value: each }
    if (typeof each === 'number')
      return { name, type: Number.isInteger(each) ? 'int64' : 'double', value: String(each) }
    const wrapped = z.object({ bytes: byteList }).safeParse(each)
    if (wrapped.success) return bytesHeader(name, wrapped.data.bytes)
    return stringHeader(name, typeof each === 'string' ? each : JSON.stringify(each))
  })
  return imported({ ...amqpProperties(basicProperties), body: exactBytes(data, 'base64'), headers, redelivered })
}

const logSchema = z.object({
  key: text,
  value: text,
  timestamp: numeral,
  headers: z.array(z.record(z.string(), byteList)).default([]),
})

function logRecord(record: unknown): Stored {
  const { key, value, timestamp, headers } = logSchema.parse(record)
  return imported({
    body: value === undefined ? null : exactBytes(value, 'base64'),
    key: key === undefined ? undefined : exactBytes(key, 'base64'),
    headers: headers.flatMap(Object.entries).map(([name, bytes]) => bytesHeader(name, bytes)),
    sentAt: timestamp,
  })
}

function bytesHeader(name: string, bytes: Buffer): TypedHeader {
  const { text: value, encoding } = spell(bytes)
  return { name, type: encoding === 'utf8' ? 'string' : 'binary', value }
}
