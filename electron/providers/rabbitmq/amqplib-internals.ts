import type { Channel, ChannelModel, ConfirmChannel, Message } from 'amqplib'
import { BASIC_CLASS, type Publication, propertiesOfFrame, publishFrames } from './frames.ts'

// The only file that reaches below amqplib's public API, which is why its version is pinned.

const PROPERTY_BYTES = Symbol('property bytes')
const BASIC_GET = 0x3c0046
const BASIC_GET_OK = 0x3c0047
const BASIC_GET_EMPTY = 0x3c0048

interface Frame {
  readonly id?: number
  readonly fields?: { [PROPERTY_BYTES]?: Buffer }
  readonly message?: Message
}

interface InnerConnection {
  readonly unparsed: { readonly bytes: Buffer }
  readonly channels: readonly ({ readonly buffer: { write(bytes: Buffer): boolean } } | null)[]
  readonly stream: { destroy(error?: Error): void }
  readonly frameMax: number
  sentSinceLastCheck: boolean
  recvFrame(): Frame | false
}

interface InnerChannel {
  readonly ch: number
  readonly connection: InnerConnection
  pushConfirmCallback(callback: (error: Error | null) => void): void
  sendImmediately(method: number, fields: object): void
  acceptReply(frame: Frame): void
}

function innerConnection(model: ChannelModel): InnerConnection {
  return model.connection as unknown as InnerConnection
}

/** Makes each message of this connection remember the bytes of its properties. */
export function keepPropertyBytes(model: ChannelModel): void {
  const connection = innerConnection(model)
  const receive = connection.recvFrame.bind(connection)
  // It calls itself after reading more, so the innermost call is the one whose buffer began with the whole frame.
  connection.recvFrame = () => {
    const { bytes } = connection.unparsed
    const frame = receive()
    if (frame && frame.id === BASIC_CLASS && frame.fields) frame.fields[PROPERTY_BYTES] ??= propertiesOfFrame(bytes)
    return frame
  }
}

export function propertyBytes(message: Message): Buffer {
  return (message.properties as unknown as { [PROPERTY_BYTES]: Buffer })[PROPERTY_BYTES]
}

export function frameMax(model: ChannelModel): number {
  return innerConnection(model).frameMax
}

/** amqplib only half-closes, which leaves the socket open for as long as a silent broker does. */
export function destroySocket(model: ChannelModel): void {
  innerConnection(model).stream.destroy(new Error('Closed'))
}

/** Publishes with properties that are already encoded. `confirmed` is called once for each, by its index. */
export function publishExactly(
  channel: ConfirmChannel,
  publications: readonly Publication[],
  confirmed: (index: number, error: Error | null) => void,
): void {
  const inner = channel as unknown as InnerChannel
  const { connection } = inner
  connection.channels[inner.ch]?.buffer.write(publishFrames(inner.ch, connection.frameMax, publications))
  connection.sentSinceLastCheck = true
  for (const index of publications.keys()) inner.pushConfirmCallback((error) => confirmed(index, error))
}

/** Returns a function that sends basic.get without waiting for the one before, which amqplib's own `get` does. */
export function pipelinedGet(
  channel: Channel,
  answered: (message: Message | undefined) => void,
): (queue: string) => void {
  const inner = channel as unknown as InnerChannel
  const acceptOther = inner.acceptReply.bind(inner)
  inner.acceptReply = (frame) =>
    frame.id === BASIC_GET_OK || frame.id === BASIC_GET_EMPTY ? answered(frame.message) : acceptOther(frame)
  return (queue) => inner.sendImmediately(BASIC_GET, { ticket: 0, queue, noAck: false })
}
