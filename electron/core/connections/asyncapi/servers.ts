import type { Environment } from '../../../../shared/model/connection.ts'
import { Failure } from '../../../../shared/model/errors.ts'
import { manifests } from '../../../../shared/providers/index.ts'
import type { SharedConnection } from '../team-file.ts'
import type { Members } from './document.ts'
import { type ApiDocument, listOf, membersOf } from './document.ts'

export function serverNames({ root }: ApiDocument): string[] {
  const names = Object.keys(membersOf(root.servers))
  if (names.length > 0) return names
  throw new Failure('bad-file', 'The document names no server.', 'Add a "servers" section to it.')
}

/** Undefined, with a note, for a protocol that no provider speaks. */
export function serverConnection(api: ApiDocument, name: string): SharedConnection | undefined {
  const server = api.resolve(membersOf(api.root.servers)[name])
  const protocol = String(server.protocol).toLowerCase()
  const manifest = manifests.find(({ asyncApiProtocols = {} }) => Object.hasOwn(asyncApiProtocols, protocol))
  if (!manifest) {
    api.notes.add(`The server ${name} was left out: no provider speaks ${protocol}.`)
    return undefined
  }
  const address = addressOf(api, server)
  const [prefix = '', written = ''] = /^([\w+.-]+):\/\//.exec(address) ?? []
  const url =
    manifest.schemes.includes(written) && written !== protocol
      ? address
      : `${manifest.asyncApiProtocols?.[protocol]}://${address.slice(prefix.length)}`
  const region = /\b[a-z]{2}(?:-[a-z]+)+-\d\b/.exec(address)?.[0]
  const labels = [name, ...listOf(server.tags).map((tag) => api.resolve(tag).name)].join(' ')
  return {
    name: `${String(membersOf(api.root.info).title ?? 'AsyncAPI')} ${name}`.slice(-100),
    provider: manifest.id,
    environment: environmentOf(labels, url),
    readOnly: false,
    journal: true,
    settings: 'url' in manifest.schema.shape ? { url } : region ? { region } : {},
    needs: listOf(server.security).length > 0 ? ['its credentials'] : [],
  }
}

function addressOf(api: ApiDocument, { url, host, pathname, variables }: Members): string {
  return String(url ?? `${host ?? ''}${pathname ?? ''}`).replace(/\{([^{}]+)\}/g, (whole, variable) => {
    const definition = api.resolve(membersOf(variables)[variable])
    return String(definition.default ?? listOf(definition.enum)[0] ?? whole)
  })
}

/** When in doubt it is production, which only means that it starts read-only. */
function environmentOf(labels: string, url: string): Environment {
  if (/stag|uat|qa|pre-?prod/i.test(labels)) return 'staging'
  if (/prod|live/i.test(labels)) return 'production'
  return /dev|local|test|sandbox/i.test(labels) || /\/\/(?:localhost|127\.)/.test(url) ? 'development' : 'production'
}
