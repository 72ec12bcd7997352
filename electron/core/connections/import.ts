import { isDeepStrictEqual } from 'node:util'
import type { ImportedConnections } from '../../../shared/commands/connections.ts'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Call } from '../call.ts'
import { readText } from '../files/read-text.ts'
import { channelsOn } from './asyncapi/channels.ts'
import { ApiDocument } from './asyncapi/document.ts'
import { serverConnection, serverNames } from './asyncapi/servers.ts'
import { freeName, saveConnection } from './editing.ts'
import { manifestOf } from './fields.ts'
import type { KnownConnection } from './registry.ts'
import { viewOf } from './registry.ts'
import type { SharedConnection } from './team-file.ts'
import { parseTeamFile, shareable } from './team-file.ts'

interface Outcome {
  readonly added: ConnectionView[]
  readonly notes: string[]
  refused: number
}

export async function importConnections(call: Call, file: string): Promise<ImportedConnections> {
  const document = await readDocument(file)
  const outcome: Outcome = { added: [], notes: [], refused: 0 }
  if ('queuelensConnections' in document) {
    for (const shared of parseTeamFile(document)) await add(call, shared, outcome)
  } else if ('asyncapi' in document) {
    await addServers(call, new ApiDocument(document), outcome)
  } else {
    throw new Failure(
      'bad-file',
      `${file} holds neither exported connections nor an AsyncAPI document.`,
      'Choose one of those.',
    )
  }
  return outcome
}

async function addServers(call: Call, api: ApiDocument, outcome: Outcome): Promise<void> {
  const schemas = new Map<string, string | undefined>()
  for (const server of serverNames(api)) {
    const shared = serverConnection(api, server)
    if (!shared) outcome.refused++
    const saved = shared && (await add(call, shared, outcome))
    if (!saved) continue
    for (const { name, schema } of channelsOn(api, server, manifestOf(saved.provider), schemas)) {
      call.services.preferences.change(saved.id, name, { schema, starred: true })
    }
  }
  outcome.notes.push(...api.notes)
}

/** Adds beside what is there, and never replaces. Undefined for one that cannot be added, with a note that says why. */
async function add(call: Call, shared: SharedConnection, outcome: Outcome): Promise<KnownConnection | undefined> {
  const { name, provider, needs } = shared
  try {
    const settings = shareable(provider, shared.settings)
    const twin = call.services.connections
      .all()
      .find(
        (known) =>
          known.name === name &&
          known.provider === provider &&
          isDeepStrictEqual(shareable(provider, known.settings), settings),
      )
    if (twin) {
      outcome.notes.push(`${name} is already here.`)
      return twin
    }
    const readOnly = shared.readOnly || shared.environment === 'production'
    const draft = { ...shared, readOnly, settings, name: freeName(call.services, name) }
    const saved = await saveConnection(call, draft, { incomplete: true })
    outcome.added.push(viewOf(saved))
    if (needs.length > 0) outcome.notes.push(`${saved.name} still needs: ${needs.join(', ')}.`)
    return saved
  } catch (error) {
    if (!(error instanceof Failure) || error.code === 'storage') throw error
    outcome.refused++
    outcome.notes.push(`${name} was not added: ${error.message}`)
    return undefined
  }
}

/** YAML, of which JSON is a part. */
async function readDocument(file: string): Promise<Record<string, unknown>> {
  const [text, { parse }] = await Promise.all([readText(file), import('yaml')])
  try {
    return Object(parse(text.replace(/\r\n?/g, '\n'), { merge: true, prettyErrors: true, logLevel: 'error' }))
  } catch (error) {
    // The rest of the error quotes the file, which may hold a secret.
    throw new Failure(
      'bad-file',
      `${file} is neither JSON nor YAML: ${errorText(error).split(':\n')[0]}.`,
      'Correct that line.',
    )
  }
}
