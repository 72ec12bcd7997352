import rhea, { type Connection, type Sender } from 'rhea'

// rhea's own decoding drops AMQP's types and rounds 64-bit integers. All that is used of its untyped parts is here.

/** A value with its AMQP type. 64-bit integers and timestamps are held as their eight bytes. */
export interface Typed {
  readonly type: { readonly name: string; readonly width: number }
  readonly value: unknown
  descriptor?: Typed
}

interface Reader {
  readonly position: number
  read(): Typed
  remaining(): number
  read_bytes(count: number): Buffer
  read_fixed_width(type: Typed['type']): unknown
}

interface Types {
  readonly Reader: new (bytes: Buffer) => Reader
  readonly Writer: new () => { write(value: Typed): void; toBuffer(): Buffer }
}

const types = rhea.types as unknown as Types & Readonly<Record<string, (value?: unknown) => Typed>>

/** `encoding` is rhea's name for it, such as `Str32`. */
export function typed(encoding: string, value?: unknown): Typed {
  return (types[encoding] as (value?: unknown) => Typed)(value)
}

export function encode(values: readonly Typed[]): Buffer {
  const writer = new types.Writer()
  for (const value of values) writer.write(value)
  return writer.toBuffer()
}

/** Each top-level value, with the bytes that it was read from. */
export function decode(bytes: Buffer): { readonly value: Typed; readonly bytes: Buffer }[] {
  const reader = new types.Reader(bytes)
  const readFixed = reader.read_fixed_width.bind(reader)
  reader.read_fixed_width = (type) =>
    /^(Long|Ulong|Timestamp)$/.test(type.name) ? reader.read_bytes(8) : readFixed(type)
  const values = []
  while (reader.remaining() > 0) {
    const start = reader.position
    values.push({ value: reader.read(), bytes: bytes.subarray(start, reader.position) })
  }
  return values
}

const encodings = new WeakMap<object, Buffer>()
const decodeMessage = rhea.message.decode
rhea.message.decode = (bytes) => {
  let message = {} as ReturnType<typeof decodeMessage>
  try {
    message = decodeMessage(bytes)
  } catch {
    // A broker passes any body on. Thrown from here, the error would end the connection and all that it holds.
  }
  encodings.set(message, bytes)
  return message
}

/** The bytes of a received message. One in a vendor's own format arrives undecoded. */
export function encodingOf(message: object | undefined): Buffer {
  const bytes = Buffer.isBuffer(message) ? message : message && encodings.get(message)
  if (!bytes) throw new Error('This version of rhea does not give the bytes of a message.')
  return bytes
}

/** rhea files a session's links by name alone, although a sender and a receiver may share one. */
export function freeNameOf(sender: Sender): void {
  const { links } = sender.session as unknown as { links: Record<string, Sender> }
  const alias = `${sender.name} (sender)`
  delete links[sender.name]
  links[alias] = Object.assign(sender, { name: alias })
}

export function sessionCount(connection: Connection): number {
  return Object.keys(connection.local_channel_map).length
}
