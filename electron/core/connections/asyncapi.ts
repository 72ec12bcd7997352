import querystring from 'node:querystring'
import type { Environment } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { manifests } from '../../../shared/providers/index.ts'
import type { SharedConnection } from './team-file.ts'

type Members = Readonly<Record<string, unknown>>

const SCHEMA_CHARACTERS = 2_000_000
const REFERENCE_HOPS = 32

export interface DescribedServer {
  readonly connection: SharedConnection
  readonly destinations: readonly { readonly name: string; readonly schema?: string }[]
}

function membersOf(value: unknown): Members {
  return typeof value === 'object' && value !== null ? (value as Members) : {}
}

function listOf(value: unknown): unknown[] {
  return Object.values(membersOf(value))
}

/** When in doubt it is production, which only means that it starts read-only. */
function environmentOf(labels: string, url: string): Environment {
  if (/stag|uat|qa|pre-?prod/i.test(labels)) return 'staging'
  if (/prod|live/i.test(labels)) return 'production'
  return /dev|local|test|sandbox/i.test(labels) || /\/\/(?:localhost|127\.)/.test(url) ? 'development' : 'production'
}

/** Reads the servers, channels and payload schemas of AsyncAPI 2 and 3. It follows no reference out of the document. */
export class AsyncApi {
  readonly #root: Members
  readonly notes = new Set<string>()
  refusedServers = 0

  constructor(root: Members) {
    if (!/^[23]\./.test(String(root.asyncapi))) {
      throw new Failure(
        'unsupported',
        `AsyncAPI ${String(root.asyncapi)} cannot be read.`,
        'Convert it to version 2 or 3.',
      )
    }
    this.#root = root
  }

  servers(): DescribedServer[] {
    const servers = Object.entries(membersOf(this.#root.servers))
    if (servers.length === 0)
      throw new Failure('bad-file', 'The document names no server.', 'Add a "servers" section to it.')
    return servers.flatMap(([name, value]) => {
      const connection = this.#connection(name, this.#resolve(value))
      return connection ? [{ connection, destinations: this.#destinations(name, connection.provider) }] : []
    })
  }

  #connection(serverName: string, server: Members): SharedConnection | undefined {
    const protocol = String(server.protocol).toLowerCase()
    const manifest = manifests.find(({ asyncApiProtocols = {} }) => Object.hasOwn(asyncApiProtocols, protocol))
    if (!manifest) {
      this.refusedServers++
      this.notes.add(`The server ${serverName} was left out: no provider speaks ${protocol}.`)
      return undefined
    }
    const address = String(server.url ?? `${server.host ?? ''}${server.pathname ?? ''}`).replace(
      /\{([^{}]+)\}/g,
      (whole, variable) => {
        const definition = this.#resolve(membersOf(server.variables)[variable])
        return String(definition.default ?? listOf(definition.enum)[0] ?? whole)
      },
    )
    const scheme = manifest.asyncApiProtocols?.[protocol]
    const written = /^([\w+.-]+):\/\//.exec(address)?.[1]
    const url =
      written && manifest.schemes.includes(written) && written !== protocol
        ? address
        : `${scheme}://${address.replace(/^[\w+.-]+:\/\//, '')}`
    const region = /\b[a-z]{2}(?:-[a-z]+)+-\d\b/.exec(address)?.[0]
    const labels = [serverName, ...listOf(server.tags).map((tag) => this.#resolve(tag).name)].join(' ')
    const environment = environmentOf(labels, url)
    return {
      name: `${String(membersOf(this.#root.info).title ?? 'AsyncAPI')} ${serverName}`.slice(-100),
      ...{ provider: manifest.id, environment, readOnly: false, journal: true },
      settings: 'url' in manifest.schema.shape ? { url } : region ? { region } : {},
      needs: listOf(server.security).length > 0 ? ['its credentials'] : [],
    }
  }

  #destinations(serverName: string, provider: string): DescribedServer['destinations'] {
    const wildcard = manifests.find(({ id }) => id === provider)?.wildcard
    return Object.entries(membersOf(this.#root.channels)).flatMap(([key, value]) => {
      const channel = this.#resolve(value)
      const servers = listOf(channel.servers).map((server) =>
        String(membersOf(server).$ref ?? server)
          .split('/')
          .at(-1),
      )
      if (servers.length > 0 && !servers.includes(serverName)) return []
      // A binding, where there is one, has the broker's own name for the channel.
      const bound = listOf(this.#resolve(channel.bindings))
        .map(membersOf)
        .map((binding) => membersOf(binding.queue).name ?? binding.topic)
        .find((name) => typeof name === 'string')
      const address = String(bound ?? channel.address ?? key)
      if (/\{.+\}/.test(address) && !wildcard) {
        this.notes.add(`The channel ${address} was left out: its name has a parameter.`)
        return []
      }
      return [{ name: address.replace(/\{[^{}]+\}/g, wildcard ?? ''), schema: this.#schema(address, channel) }]
    })
  }

  #schema(address: string, channel: Members): string | undefined {
    const operations = [channel.publish, channel.subscribe].map((operation) =>
      this.#resolve(membersOf(operation).message),
    )
    const messages = [
      ...listOf(channel.messages),
      ...operations.flatMap((message) => (message.oneOf ? listOf(message.oneOf) : [message])),
    ]
    const payloads = messages
      .map((message) => this.#resolve(message))
      .flatMap(({ payload, schemaFormat }) => {
        const { schemaFormat: format = schemaFormat, schema } = this.#resolve(payload)
        if (!/avro|protobuf|raml/i.test(String(format))) return payload ? [format && schema ? schema : payload] : []
        this.notes.add(`The schema of ${address} was left out: it is not a JSON Schema.`)
        return []
      })
    if (payloads.length === 0) return undefined

    const definitions = new Map<string, unknown>()
    let size = 0
    const bundle = (schema: unknown): unknown =>
      JSON.parse(
        JSON.stringify(schema, (key, value) => {
          size += key.length + 8
          if (size > SCHEMA_CHARACTERS)
            throw new Failure('too-large', `The schema of ${address} is too large.`, 'Attach it by hand.')
          if ((key === '$id' || key === '$schema') && typeof value === 'string') return undefined
          const reference = membersOf(value).$ref
          if (typeof reference !== 'string') return value
          const name = Buffer.from(reference).toString('base64url')
          if (!definitions.has(name)) definitions.set(name, true).set(name, bundle(this.#resolve(value)))
          return { $ref: `#/definitions/${name}` }
        }),
      )
    const bundled = payloads.map((payload) => bundle(this.#resolve(payload)))
    const root = bundled.length === 1 ? membersOf(bundled[0]) : { anyOf: bundled }
    return JSON.stringify(
      { ...root, ...(definitions.size > 0 && { definitions: Object.fromEntries(definitions) }) },
      null,
      2,
    )
  }

  /** What a value stands for. A remote or broken reference stands for nothing, and is noted. */
  #resolve(start: unknown): Members {
    let value = membersOf(start)
    for (let hop = 0; typeof value.$ref === 'string' && hop < REFERENCE_HOPS; hop++) {
      const reference = value.$ref
      if (!reference.startsWith('#/')) {
        this.notes.add(`${reference} was not fetched. Bundle the document into one file to include it.`)
        return {}
      }
      const steps = reference
        .slice(2)
        .split('/')
        .map((step) => querystring.unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'))
      const found = steps.reduce<unknown>((parent, step) => membersOf(parent)[step], this.#root)
      if (found === undefined) this.notes.add(`${reference} leads nowhere.`)
      value = membersOf(found)
    }
    return typeof value.$ref === 'string' ? {} : value
  }
}
