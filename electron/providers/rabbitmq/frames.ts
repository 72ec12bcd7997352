import type { TypedHeader } from '../../../shared/model/headers.ts'
import { encodeTable, shortString, timestampBytes } from './field-table.ts'

const FRAME = { method: 1, header: 2, body: 3, end: 0xce }
const FRAME_START_BYTES = 7
export const FRAME_OVERHEAD = FRAME_START_BYTES + 1
/** Class, weight and body size come before the properties of a content header. */
export const CONTENT_HEADER_START_BYTES = 12
export const BASIC_CLASS = 60
const BASIC_PUBLISH = Buffer.of(0, BASIC_CLASS, 0, 40, 0, 0)
const MANDATORY = Buffer.of(1)

interface BasicProperties {
  readonly contentType?: string
  readonly contentEncoding?: string
  readonly headers: readonly TypedHeader[]
  readonly deliveryMode: number
  readonly priority?: number
  readonly correlationId?: string
  readonly replyTo?: string
  readonly expiration?: string
  readonly messageId?: string
  /** Milliseconds. */
  readonly timestamp?: string
  readonly type?: string
  readonly userId?: string
  readonly appId?: string
}

/** A message ready for the wire. */
export interface Publication {
  readonly exchange: string
  readonly routingKey: string
  readonly properties: Buffer
  readonly body: Uint8Array
}

/** A flag for each property that is present, from the highest bit down, and then their values in that order. */
export function encodeProperties(properties: BasicProperties): Buffer {
  const { headers, deliveryMode, priority, timestamp } = properties
  const text = (name: keyof BasicProperties): Buffer | undefined =>
    properties[name] === undefined ? undefined : shortString(String(properties[name]), name)
  const values = [
    text('contentType'),
    text('contentEncoding'),
    headers.length > 0 ? encodeTable(headers) : undefined,
    Buffer.of(deliveryMode),
    priority === undefined ? undefined : Buffer.of(priority),
    text('correlationId'),
    text('replyTo'),
    text('expiration'),
    text('messageId'),
    timestamp === undefined ? undefined : timestampBytes(timestamp),
    text('type'),
    text('userId'),
    text('appId'),
  ]
  const flags = values.reduce((bits, value, index) => (value ? bits | (0x8000 >> index) : bits), 0)
  return Buffer.concat([Buffer.of(flags >> 8, flags & 0xff), ...values.filter((value) => value !== undefined)])
}

/** The properties of the content header frame with which `bytes` begins. */
export function propertiesOfFrame(bytes: Buffer): Buffer {
  return bytes.subarray(FRAME_START_BYTES + CONTENT_HEADER_START_BYTES, FRAME_START_BYTES + bytes.readUInt32BE(3))
}

export function headerTableIn(properties: Buffer): Buffer | undefined {
  const flags = properties.readUInt16BE()
  if (!(flags & 0x2000)) return undefined
  let offset = 2
  for (const shortStringFlag of [0x8000, 0x4000]) {
    if (flags & shortStringFlag) offset += 1 + properties.readUInt8(offset)
  }
  return properties.subarray(offset + 4, offset + 4 + properties.readUInt32BE(offset))
}

/** Mandatory publishes, as one run of bytes for one write. */
export function publishFrames(channel: number, frameMax: number, publications: readonly Publication[]): Buffer {
  const parts: Uint8Array[] = []
  const end = Buffer.of(FRAME.end)
  const frame = (type: number, ...payload: Uint8Array[]): void => {
    const start = Buffer.allocUnsafe(FRAME_START_BYTES)
    start.writeUInt8(type)
    start.writeUInt16BE(channel, 1)
    start.writeUInt32BE(
      payload.reduce((sum, part) => sum + part.length, 0),
      3,
    )
    parts.push(start, ...payload, end)
  }
  const bodyFrameBytes = frameMax - FRAME_OVERHEAD
  for (const { exchange, routingKey, properties, body } of publications) {
    frame(
      FRAME.method,
      BASIC_PUBLISH,
      shortString(exchange, 'exchange'),
      shortString(routingKey, 'routing key'),
      MANDATORY,
    )
    const contentHeader = Buffer.alloc(CONTENT_HEADER_START_BYTES)
    contentHeader.writeUInt16BE(BASIC_CLASS)
    contentHeader.writeUIntBE(body.length, 6, 6)
    frame(FRAME.header, contentHeader, properties)
    for (let offset = 0; offset < body.length; offset += bodyFrameBytes) {
      frame(FRAME.body, body.subarray(offset, offset + bodyFrameBytes))
    }
  }
  return Buffer.concat(parts)
}
