import { createRequire } from 'node:module'
import type { Decoder } from '../../../../shared/commands/define.ts'
import { errorText, Failure } from '../../../../shared/model/errors.ts'
import { avroType } from '../../../support/exact-avro.ts'
import { exactJson, parseExactJson } from '../../../support/exact-json.ts'
import type { Layer } from './layer.ts'

// Decoding is synchronous and most runs need none of these libraries, so each is required on first use.
const require = createRequire(import.meta.url)

export interface BinaryFormat {
  readonly name: string
  decode(bytes: Buffer): unknown
  encode(value: unknown): Uint8Array
}

export function formatForContentType(contentType: string | undefined): BinaryFormat | undefined {
  if (!contentType) return undefined
  if (/msgpack|messagepack/i.test(contentType)) {
    const { decode, encode }: typeof import('@msgpack/msgpack') = require('@msgpack/msgpack')
    const options = { useBigInt64: true }
    return { name: 'msgpack', decode: (bytes) => decode(bytes, options), encode: (value) => encode(value, options) }
  }
  if (/[/+]cbor\b/i.test(contentType)) {
    const { Encoder }: typeof import('cbor-x') = require('cbor-x/index-no-eval')
    const codec = new Encoder({ useRecords: false, variableMapSize: true })
    return { name: 'cbor', decode: (bytes) => codec.decode(bytes), encode: (value) => codec.encode(value) }
  }
  return undefined
}

export function compileDecoder(decoder: Decoder): BinaryFormat {
  try {
    return decoder.format === 'avro' ? avroFormat(decoder.schema) : protobufFormat(decoder)
  } catch (error) {
    throw new Failure(
      'invalid-input',
      `The ${decoder.format} schema cannot be used: ${errorText(error)}`,
      'Give one self-contained schema file, and for Protobuf the name of the message type.',
    )
  }
}

function avroFormat(schema: string): BinaryFormat {
  const type = avroType(schema)
  return { name: 'avro', decode: (bytes) => type.fromBuffer(bytes), encode: (value) => type.toBuffer(value) }
}

function protobufFormat({ schema, messageType }: Decoder): BinaryFormat {
  const protobuf: typeof import('protobufjs') = require('protobufjs')
  const { root, package: packageName, imports = [] } = protobuf.parse(schema, { keepCase: true })
  for (const file of imports) root.addJSON(protobuf.common.get(file)?.nested ?? {})
  const scope = packageName ? (root.lookup(packageName) as protobuf.Namespace) : root
  const declared = scope.nestedArray.filter((item) => item instanceof protobuf.Type).map((item) => item.name)
  const chosen = messageType || (declared.length === 1 ? declared[0] : undefined)
  if (!chosen) throw new Error(`choose a message type among ${declared.join(', ')}`)
  const type = root.resolveAll().lookup(chosen) instanceof protobuf.Type ? root.lookupType(chosen) : undefined
  if (!type) throw new Error(`it has no message ${chosen}, only ${declared.join(', ')}`)
  return {
    name: 'protobuf',
    decode: (bytes) => type.toObject(type.decode(bytes), { longs: String, enums: String, bytes: String }),
    encode: (value) => type.encode(type.fromObject(value as object)).finish(),
  }
}

export function peelBinaryFormat(bytes: Buffer, format: BinaryFormat, notices: string[]): Layer | undefined {
  try {
    const inner = Buffer.from(exactJson(format.decode(bytes) ?? null))
    const wrap = (edited: Buffer): Buffer => Buffer.from(format.encode(parseExactJson(edited.toString())))
    return {
      name: format.name,
      inner,
      step: `Decode it as ${format.name}.`,
      // JSON cannot hold all that these formats can, so an edit is offered only where nothing else would change.
      wrapper: () => (survives(() => wrap(inner).equals(bytes)) ? wrap : undefined),
    }
  } catch (error) {
    notices.push(`It does not decode as ${format.name}: ${errorText(error)}`)
    return undefined
  }
}

function survives(check: () => boolean): boolean {
  try {
    return check()
  } catch {
    return false
  }
}
