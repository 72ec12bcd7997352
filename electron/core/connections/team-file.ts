import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { ImportedConnections } from '../../../shared/commands/connections.ts'
import { environmentSchema, MASK } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import type { Call } from '../call.ts'
import { writeWhole } from '../files/write-file.ts'
import { splitUrl } from '../redact.ts'
import type { Services } from '../services.ts'
import { freeName, saveConnection } from './editing.ts'
import { fieldsOf, manifestOf } from './fields.ts'
import { type KnownConnection, viewOf } from './registry.ts'

const VERSION = 1

const sharedSchema = z.object({
  name: z.string().min(1),
  provider: z.string(),
  environment: environmentSchema,
  readOnly: z.boolean(),
  journal: z.boolean(),
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  /** The labels of the secrets that were left out. */
  needs: z.array(z.string()),
})
export type SharedConnection = z.infer<typeof sharedSchema>

const teamFileSchema = z.object({ queuelensConnections: z.literal(VERSION), connections: z.array(sharedSchema) })

/** No secret, and no reference to the environment either: an imported one could send any variable to any host. */
function shareable(provider: string, settings: Settings): SharedConnection['settings'] {
  const fields = fieldsOf(manifestOf(provider))
  const withoutMasks = (url: string): string =>
    url
      .replace(new RegExp(`//[^/]*${MASK}@`), '//')
      .replace(new RegExp(`[^?&;=]+=${MASK}&?`, 'g'), '')
      .replace(/[?&]$/, '')
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) => {
      if (value === undefined || fields.get(name)?.secret) return []
      return [[name, fields.get(name)?.input === 'url' ? withoutMasks(splitUrl(String(value)).masked) : value]]
    }),
  )
}

export async function exportConnections(file: string, connections: readonly KnownConnection[]): Promise<void> {
  const shared = connections.map(
    ({ name, provider, environment, readOnly, journal, settings, secretFields }): SharedConnection => {
      const fields = fieldsOf(manifestOf(provider))
      const needs = secretFields.map(
        (field) => `${fields.get(field)?.secret ? '' : 'the credentials in '}${fields.get(field)?.label}`,
      )
      return { name, provider, environment, readOnly, journal, settings: shareable(provider, settings), needs }
    },
  )
  await writeWhole(file, (append) =>
    append(`${JSON.stringify({ queuelensConnections: VERSION, connections: shared }, null, 2)}\n`),
  )
}

export function parseTeamFile(document: { queuelensConnections?: unknown }): SharedConnection[] {
  if (Number(document.queuelensConnections) > VERSION) {
    throw new Failure('unsupported', 'The file was exported by a newer Queuelens.', 'Upgrade this installation.')
  }
  const result = teamFileSchema.safeParse(document)
  if (result.success) return result.data.connections
  throw new Failure('bad-file', `The file is damaged: ${z.prettifyError(result.error)}`, 'Export it again.')
}

/** Adds beside what is there, and never replaces. Undefined for one that cannot be added, with a note that says why. */
export async function addShared(
  call: Call,
  shared: SharedConnection,
  result: { added: ImportedConnections['added'][number][]; notes: string[]; refused: number },
): Promise<KnownConnection | undefined> {
  try {
    const settings = shareable(shared.provider, shared.settings)
    const twin = sameAs(call.services, shared, settings)
    if (twin) {
      result.notes.push(`${shared.name} is already here.`)
      return twin
    }
    const readOnly = shared.readOnly || shared.environment === 'production'
    const saved = await saveConnection(
      call,
      { ...shared, readOnly, settings, name: freeName(call.services, shared.name) },
      { incomplete: true },
    )
    result.added.push(viewOf(saved))
    if (shared.needs.length > 0) result.notes.push(`${saved.name} still needs: ${shared.needs.join(', ')}.`)
    return saved
  } catch (error) {
    if (!(error instanceof Failure) || error.code === 'storage') throw error
    result.refused++
    result.notes.push(`${shared.name} was not added: ${error.message}`)
    return undefined
  }
}

function sameAs(
  { connections }: Services,
  { name, provider }: SharedConnection,
  settings: Settings,
): KnownConnection | undefined {
  return connections
    .all()
    .find(
      (known) =>
        known.name === name &&
        known.provider === provider &&
        isDeepStrictEqual(shareable(provider, known.settings), settings),
    )
}
