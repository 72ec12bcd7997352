import { MASK } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { ProviderManifest, Settings } from '../../../shared/providers/manifest.ts'
import { splitUrl } from '../redact.ts'
import type { SavedConnection } from './connections-file.ts'
import { fieldsOf } from './fields.ts'

const ENVIRONMENT_REFERENCE = /^\$\{env:(\w+)\}$/

export interface SplitSettings {
  /** Safe for the settings file. */
  readonly open: SavedConnection['settings']
  readonly secrets: Readonly<Record<string, string>>
}

export function splitSettings(manifest: ProviderManifest, settings: Settings): SplitSettings {
  const fields = fieldsOf(manifest)
  const open: SavedConnection['settings'] = {}
  const secrets: Record<string, string> = {}
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined || value === '') continue
    const meta = fields.get(name)
    const isSecret = meta?.secret && !ENVIRONMENT_REFERENCE.test(String(value))
    if (!isSecret) open[name] = meta?.input === 'url' ? splitUrl(String(value)).masked : value
    if (open[name] !== value) secrets[name] = String(value)
  }
  return { open, secrets }
}

/** The stored secrets that an edit keeps. They are never sent to an endpoint other than the one they were entered for. */
export function keptSecretFields(manifest: ProviderManifest, draft: Settings, saved?: SavedConnection): string[] {
  const fields = fieldsOf(manifest)
  const isMasked = (name: string): boolean => String(draft[name]).includes(MASK)
  const kept = (saved?.secretFields ?? []).filter((name) =>
    fields.get(name)?.secret ? draft[name] === undefined : draft[name] === saved?.settings[name],
  )
  const { open } = splitSettings(manifest, draft)
  const defaults = (name: string): unknown => manifest.schema.shape[name]?.safeParse(undefined).data
  const moved = [...fields].some(
    ([name, meta]) => meta.endpoint && (open[name] ?? defaults(name)) !== (saved?.settings[name] ?? defaults(name)),
  )
  const needed = [...fields].filter(([name]) => (kept.includes(name) ? moved : isMasked(name)))
  if (needed.length === 0) return kept
  throw new Failure(
    'invalid-input',
    `The endpoint has changed, so its secrets must be entered again: ${needed.map(([, meta]) => meta.label).join(', ')}.`,
    'Enter them in full, or clear them.',
  )
}

export function withEnvironment(manifest: ProviderManifest, settings: Settings): Settings {
  const fields = fieldsOf(manifest)
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => {
      const variable = fields.get(name)?.secret ? ENVIRONMENT_REFERENCE.exec(String(value))?.[1] : undefined
      if (!variable) return [name, value]
      if (process.env[variable]) return [name, process.env[variable]]
      throw new Failure(
        'auth',
        `${variable} is not set, and this connection's ${name} comes from it.`,
        `Set ${variable}.`,
      )
    }),
  )
}

export function secretsWithin(manifest: ProviderManifest, settings: Settings): string[] {
  const fields = fieldsOf(manifest)
  return Object.entries(splitSettings(manifest, settings).secrets).flatMap(([name, value]) =>
    fields.get(name)?.secret ? [value] : splitUrl(value).secrets,
  )
}
