import { errorText } from '../../../../shared/model/errors.ts'
import { compileSchema } from '../../payload/schema.ts'
import type { Members } from './document.ts'
import { type ApiDocument, listOf, membersOf } from './document.ts'

const SCHEMA_CHARACTERS = 2_000_000

/** One self-contained JSON Schema for a channel's messages. One that cannot be used is left out, with a note. */
export function payloadSchema(api: ApiDocument, address: string, channel: Members): string | undefined {
  const leaveOut = (why: string): undefined => void api.notes.add(`The schema of ${address} was left out. ${why}`)
  const payloads = messagesOf(api, channel).flatMap(({ payload, schemaFormat }) => {
    const { schemaFormat: format = schemaFormat, schema } = api.resolve(payload)
    if (!/avro|protobuf|raml/i.test(String(format))) return payload ? [format && schema ? schema : payload] : []
    leaveOut('It is not a JSON Schema.')
    return []
  })
  if (payloads.length === 0) return undefined
  try {
    const schema = JSON.stringify(bundle(api, payloads), null, 2)
    compileSchema(schema)
    return schema
  } catch (error) {
    return leaveOut(errorText(error))
  }
}

function messagesOf(api: ApiDocument, { publish, subscribe, messages }: Members): Members[] {
  const ofOperations = [publish, subscribe]
    .map((operation) => api.resolve(membersOf(operation).message))
    .flatMap((message) => (message.oneOf ? listOf(message.oneOf) : [message]))
  return [...listOf(messages), ...ofOperations].map((message) => api.resolve(message))
}

/** Copies what each reference leads to into `definitions`. */
function bundle(api: ApiDocument, payloads: readonly unknown[]): Members {
  const definitions = new Map<string, unknown>()
  let size = 0
  const rewrite = (key: string, value: unknown): unknown => {
    size += key.length + 8
    if (size > SCHEMA_CHARACTERS) throw new Error('It is too large; attach it by hand.')
    if ((key === '$id' || key === '$schema') && typeof value === 'string') return undefined
    const reference = membersOf(value).$ref
    if (typeof reference !== 'string') return value
    const name = Buffer.from(reference).toString('base64url')
    // Claimed before it is copied, since a schema may refer to itself.
    if (!definitions.has(name)) definitions.set(name, true).set(name, copy(value))
    return { $ref: `#/definitions/${name}` }
  }
  const copy = (schema: unknown): Members => JSON.parse(JSON.stringify(api.resolve(schema), rewrite))
  const copies = payloads.map(copy)
  const root = copies.length === 1 ? copies[0] : { anyOf: copies }
  return { ...root, ...(definitions.size > 0 && { definitions: Object.fromEntries(definitions) }) }
}
