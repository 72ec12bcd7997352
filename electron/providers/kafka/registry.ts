import { errorText, isFailure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { asBuffer } from '../../support/bytes.ts'
import type { AdminApi } from '../common/admin-api.ts'
import type { ReadCtx } from '../contract.ts'
import { compileSchema, type RecordFormat } from './schema-formats.ts'

interface RegisteredSchema {
  readonly schema: string
  /** Absent for Avro. */
  readonly schemaType?: string
  readonly references?: readonly { readonly subject: string; readonly version: number }[]
}

interface Decoded {
  readonly id: number
  readonly format: string
  readonly json: string
}

/** A zero byte, then the schema's id. */
const PREFIX_BYTES = 5
/** Other binary data can begin with a zero byte too, and must not turn into a request for each record. */
const MOST_MISSES = 20

/** Decodes the records of one read. Whatever fails is said once, and the record is still shown as its bytes. */
export class RegistryDecoder {
  readonly #api: AdminApi
  readonly #ctx: ReadCtx
  readonly #formats = new Map<number, RecordFormat | undefined>()
  readonly #mismatched = new Set<number>()
  #misses = 0

  constructor(api: AdminApi, ctx: ReadCtx) {
    this.#api = api
    this.#ctx = ctx
  }

  async decode(messages: readonly Message[]): Promise<Message[]> {
    const decoded: Message[] = []
    for (const message of messages) {
      const value = await this.#decodeBytes(message.body)
      const key = await this.#decodeBytes(message.key)
      decoded.push({
        ...message,
        decoded: value && { layers: ['schema-registry', value.format], json: value.json },
        native: { ...message.native, schemaId: value?.id, keySchemaId: key?.id, decodedKey: key?.json },
      })
    }
    return decoded
  }

  async #decodeBytes(bytes: Uint8Array | null | undefined): Promise<Decoded | undefined> {
    if (!bytes || bytes.length < PREFIX_BYTES || bytes[0] !== 0) return undefined
    const buffer = asBuffer(bytes)
    const id = buffer.readInt32BE(1)
    if (id <= 0) return undefined
    if (!this.#formats.has(id) && this.#misses < MOST_MISSES) this.#formats.set(id, await this.#load(id))
    const format = this.#formats.get(id)
    try {
      return format && { id, format: format.name, json: format.toJson(buffer.subarray(PREFIX_BYTES)) }
    } catch (error) {
      if (!this.#mismatched.has(id)) this.#ctx.note(`A record does not match schema ${id}: ${errorText(error)}`)
      this.#mismatched.add(id)
      return undefined
    }
  }

  async #load(id: number): Promise<RecordFormat | undefined> {
    try {
      const registered = await this.#get(`/schemas/ids/${id}`)
      return compileSchema(
        registered.schemaType ?? 'AVRO',
        registered.schema,
        await this.#references(registered, new Set()),
      )
    } catch (error) {
      this.#ctx.signal.throwIfAborted()
      const isDown = isFailure(error, 'unreachable')
      this.#misses += isDown ? MOST_MISSES : 1
      const rest = this.#misses >= MOST_MISSES ? ' No more schemas are looked up in this read.' : ''
      this.#ctx.note(`Records of schema ${id} are shown undecoded. ${errorText(error)}${rest}`)
      return undefined
    }
  }

  /** Each comes after those that it needs. */
  async #references({ references = [] }: RegisteredSchema, seen: Set<string>): Promise<string[]> {
    const texts: string[] = []
    for (const { subject, version } of references) {
      const path = `/subjects/${encodeURIComponent(subject)}/versions/${Number(version)}`
      if (seen.has(path)) continue
      seen.add(path)
      const referenced = await this.#get(path)
      texts.push(...(await this.#references(referenced, seen)), referenced.schema)
    }
    return texts
  }

  #get(path: string): Promise<RegisteredSchema> {
    return this.#api.request(path, { signal: this.#ctx.signal })
  }
}
