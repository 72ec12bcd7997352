import { randomUUID } from 'node:crypto'
import type { ConnectionDraft } from '../../../shared/commands/connections.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import type { Call } from '../call.ts'
import type { Services } from '../services.ts'
import type { SavedConnection } from './connections-file.ts'
import { checkedSettings, manifestOf } from './fields.ts'
import type { KnownConnection } from './registry.ts'
import { keptSecretFields, splitSettings } from './secret-fields.ts'

export function savedConnection({ connections, connectionsFile }: Services, reference: string): SavedConnection {
  const { id, name } = connections.find(reference)
  const saved = connectionsFile.read().connections.find((each) => each.id === id)
  if (saved) return saved
  throw new Failure('invalid-input', `${name} is not a saved connection.`, 'Add a connection of your own instead.')
}

/** A form's settings, with the stored secrets that it leaves unchanged. */
export async function completeDraft(services: Services, draft: ConnectionDraft): Promise<Settings> {
  const manifest = manifestOf(draft.provider)
  const existing = draft.id === undefined ? undefined : savedConnection(services, draft.id)
  const saved = existing?.provider === draft.provider ? existing : undefined
  const kept = keptSecretFields(manifest, draft.settings, saved)
  const given = Object.entries(draft.settings).filter(([, value]) => value !== undefined && value !== '')
  return { ...Object.fromEntries(given), ...(saved && (await services.connections.storedSecrets(saved, kept))) }
}

/** An `incomplete` one is saved although it lacks secrets that it needs, as a shared one does. */
export async function saveConnection(
  { services, caller }: Call,
  draft: ConnectionDraft,
  { incomplete = false } = {},
): Promise<KnownConnection> {
  const manifest = manifestOf(draft.provider)
  const existing = draft.id === undefined ? undefined : savedConnection(services, draft.id)
  const id = existing?.id ?? randomUUID()
  const name = draft.name.trim()
  checkName(services, name, id)
  const settings = await completeDraft(services, draft)
  if (!incomplete) checkedSettings(manifest, settings)
  const { open, secrets } = splitSettings(manifest, settings)
  if (caller.surface !== 'window' && Object.keys(secrets).length > 0 && !(await services.keychain.available())) {
    throw new Failure(
      'storage',
      'There is no keychain here, so the secret would be forgotten as soon as this command ends.',
      `Take it from the environment instead, as in --set password='\${env:BROKER_PASSWORD}', with none in the URL.`,
    )
  }

  for (const [field, secret] of Object.entries(secrets)) await services.secrets.set(id, field, secret)
  const becameProduction = draft.environment === 'production' && existing?.environment !== 'production'
  services.connectionsFile.update(({ connections }) => {
    const index = connections.findIndex((each) => each.id === id)
    connections[index < 0 ? connections.length : index] = {
      id,
      revision: (existing?.revision ?? 0) + 1,
      name,
      provider: manifest.id,
      environment: draft.environment,
      readOnly: draft.readOnly ?? (becameProduction || (existing?.readOnly ?? false)),
      journal: draft.journal,
      settings: open,
      secretFields: Object.keys(secrets),
      agents: connections[index]?.agents ?? { enabled: false, grants: [] },
    }
  })
  for (const field of existing?.secretFields ?? []) if (!(field in secrets)) await services.secrets.delete(id, field)
  services.connections.lifts.delete(id)
  return services.connections.find(id)
}

export async function deleteConnection(services: Services, reference: string): Promise<void> {
  const { id, secretFields } = savedConnection(services, reference)
  services.connectionsFile.update((contents) => {
    contents.connections = contents.connections.filter((each) => each.id !== id)
  })
  await services.sessions.close(id)
  for (const field of secretFields) await services.secrets.delete(id, field)
}

export function freeName({ connections }: Services, wanted: string): string {
  const taken = new Set(connections.all().map(({ name }) => name))
  let name = wanted
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`
  return name
}

function checkName({ connections }: Services, name: string, id: string): void {
  if (!name || name.includes('://')) {
    throw new Failure('invalid-input', 'A connection’s name cannot be blank or a URL.', 'Choose a short name.')
  }
  if (connections.all().some((other) => other.name === name && other.id !== id)) {
    throw new Failure('invalid-input', `There is already a connection named "${name}".`, 'Choose another name.')
  }
}
