import { createHash } from 'node:crypto'
import { headerText, type TypedHeader, valueText } from '../../../shared/model/headers.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import { parseArn } from '../common/aws/arn.ts'
import { dataTypeOf } from '../common/aws/attributes.ts'
import { bodyAs } from '../common/bytes.ts'
import type { Shape, ShapeItem } from '../contract.ts'

function lambdaAttribute(header: TypedHeader): JsonObject {
  return {
    [header.type === 'binary' ? 'binaryValue' : 'stringValue']: valueText(header),
    stringListValues: [],
    binaryListValues: [],
    dataType: dataTypeOf(header),
  }
}

function lambdaRecord({ message, handle }: ShapeItem): JsonObject {
  const { native } = message
  return {
    messageId: message.id,
    receiptHandle: handle,
    body: bodyAs('utf8', message.body),
    attributes: native.Attributes,
    messageAttributes: Object.fromEntries(message.headers.map((header) => [header.name, lambdaAttribute(header)])),
    md5OfMessageAttributes: native.MD5OfMessageAttributes,
    md5OfBody: native.MD5OfBody,
    eventSource: 'aws:sqs',
    eventSourceARN: native.QueueArn,
    awsRegion: parseArn(String(native.QueueArn))?.region,
  }
}

function lengthPrefixed(text: string): Buffer {
  const length = Buffer.alloc(4)
  length.writeUInt32BE(Buffer.byteLength(text))
  return Buffer.concat([length, Buffer.from(text)])
}

/** SQS gives this digest only to the sender. The trace header is the one system attribute that it covers. */
function systemAttributesMd5(traceHeader: string | undefined): string | null {
  if (traceHeader === undefined) return null
  const stringTransport = Buffer.of(1)
  const parts = [
    lengthPrefixed('AWSTraceHeader'),
    lengthPrefixed('String'),
    stringTransport,
    lengthPrefixed(traceHeader),
  ]
  return createHash('md5').update(Buffer.concat(parts)).digest('hex')
}

function polledRecord({ message, handle }: ShapeItem): JsonObject {
  return {
    requestId: message.native.RequestId ?? null,
    messageId: message.id,
    receiptHandle: handle,
    body: bodyAs('utf8', message.body),
    md5OfBody: message.native.MD5OfBody ?? null,
    md5OfMessageAttributes: message.native.MD5OfMessageAttributes ?? null,
    md5OfMessageSystemAttributes: systemAttributesMd5(headerText(message.properties, 'traceHeader')),
    sequenceNumber: message.position ?? null,
  }
}

function listenerMessage({ message, handle }: ShapeItem, partName: string): JsonObject {
  const headers = Object.fromEntries(message.headers.map((header) => [header.name, valueText(header)]))
  return {
    headers: { ...headers, sqs_message_id: message.id, sqs_receipt_handle: handle },
    parts: { [partName]: bodyAs('utf8', message.body) },
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event',
    body: { path: 'Records[0].body', encoding: 'text' },
    batches: true,
    build: (items) => ({ Records: items.map(lambdaRecord) }),
  },
  {
    id: 'listener',
    label: 'Listener message',
    body: { path: 'parts.msgprt0', encoding: 'text' },
    batches: false,
    build: ([item], { partName }) => (item ? listenerMessage(item, partName) : null),
  },
  {
    id: 'polled',
    label: 'Polled record',
    body: { path: 'body', encoding: 'text' },
    batches: false,
    build: ([item]) => (item ? polledRecord(item) : null),
  },
  {
    id: 'polled-batch',
    label: 'Polled batch',
    body: { path: 'records[0].body', encoding: 'text' },
    batches: true,
    build: (items) => ({ records: items.map(polledRecord) }),
  },
]
