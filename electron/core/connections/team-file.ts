import { z } from 'zod'
import { MASK } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { writeWhole } from '../files/write-file.ts'
import { splitUrl } from '../redact.ts'
import { savedSchema } from './connections-file.ts'
import { fieldsOf, manifestOf } from './fields.ts'
import type { KnownConnection } from './registry.ts'

const VERSION = 1

const sharedSchema = savedSchema
  .pick({ provider: true, environment: true, readOnly: true, journal: true, settings: true })
  .extend({
    name: z.string().min(1),
    /** The labels of the secrets that were left out. */
    needs: z.array(z.string()),
  })
export type SharedConnection = z.infer<typeof sharedSchema>

const teamFileSchema = z.object({ queuelensConnections: z.literal(VERSION), connections: z.array(sharedSchema) })

/** No secret, and no reference to the environment either: an imported one could send any variable to any host. */
export function shareable(provider: string, settings: Settings): SharedConnection['settings'] {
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
