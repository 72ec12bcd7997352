import protobuf from 'protobufjs'
import { avroType } from '../../support/exact-avro.ts'
import { exactJson } from '../../support/exact-json.ts'

export interface RecordFormat {
  readonly name: string
  toJson(payload: Buffer): string
}

function avroFormat(schema: string, references: readonly string[]): RecordFormat {
  const type = avroType(schema, references)
  return { name: 'avro', toJson: (payload) => exactJson(type.fromBuffer(payload)) }
}

function messageTypesIn(scope: protobuf.NamespaceBase): protobuf.Type[] {
  return scope.nestedArray.filter((item) => item instanceof protobuf.Type)
}

function protobufFormat(schema: string, references: readonly string[]): RecordFormat {
  const root = new protobuf.Root()
  const earlier = new Set<protobuf.ReflectionObject>()
  const imported = new Set<string>()
  let declared: protobuf.Type[] = []
  for (const text of [...references, schema]) {
    const { package: packageName, imports = [] } = protobuf.parse(text, root, { keepCase: true })
    for (const file of imports) imported.add(file)
    declared = messageTypesIn(packageName ? root.define(packageName) : root).filter((type) => !earlier.has(type))
    for (const type of declared) earlier.add(type)
  }
  for (const file of imported) root.addJSON(protobuf.common.get(file)?.nested ?? {})
  root.resolveAll()
  return {
    name: 'protobuf',
    toJson(payload) {
      // A list of indexes leads to the message's type, and an empty one stands for the first.
      const reader = protobuf.Reader.create(payload)
      const depth = reader.sint32()
      let type = declared[depth === 0 ? 0 : reader.sint32()]
      for (let level = 1; type && level < depth; level++) type = messageTypesIn(type)[reader.sint32()]
      if (!type) throw new Error('it names a message type that the schema lacks')
      return exactJson(type.toObject(type.decode(reader), { longs: String, enums: String, bytes: String }))
    },
  }
}

const jsonFormat: RecordFormat = {
  name: 'json',
  toJson(payload) {
    const text = payload.toString()
    // Parsed only as a check, so that numbers keep their spelling.
    JSON.parse(text)
    return text
  },
}

export function compileSchema(schemaType: string, schema: string, references: readonly string[]): RecordFormat {
  if (schemaType === 'JSON') return jsonFormat
  return (schemaType === 'PROTOBUF' ? protobufFormat : avroFormat)(schema, references)
}
