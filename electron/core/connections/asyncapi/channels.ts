import type { ProviderManifest } from '../../../../shared/providers/manifest.ts'
import { type ApiDocument, listOf, membersOf } from './document.ts'
import { payloadSchema } from './payload-schema.ts'

export interface Channel {
  readonly name: string
  readonly schema?: string
}

/** `schemas` keeps each channel's from one server to the next, since checking one means compiling it. */
export function channelsOn(
  api: ApiDocument,
  server: string,
  { wildcard }: ProviderManifest,
  schemas: Map<string, string | undefined>,
): Channel[] {
  return Object.entries(membersOf(api.root.channels)).flatMap(([key, value]) => {
    const channel = api.resolve(value)
    const servers = listOf(channel.servers).map((each) =>
      String(membersOf(each).$ref ?? each)
        .split('/')
        .at(-1),
    )
    if (servers.length > 0 && !servers.includes(server)) return []
    // A binding, where there is one, has the broker's own name for the channel.
    const bound = listOf(api.resolve(channel.bindings))
      .map(membersOf)
      .map((binding) => membersOf(binding.queue).name ?? binding.topic)
      .find((name) => typeof name === 'string')
    const address = String(bound ?? channel.address ?? key)
    if (/\{.+\}/.test(address) && !wildcard) {
      api.notes.add(`The channel ${address} was left out: its name has a parameter.`)
      return []
    }
    if (!schemas.has(key)) schemas.set(key, payloadSchema(api, address, channel))
    return [{ name: address.replace(/\{[^{}]+\}/g, wildcard ?? ''), schema: schemas.get(key) }]
  })
}
