import type { z } from 'zod'
import { Failure } from '../../../shared/model/errors.ts'
import { manifests } from '../../../shared/providers/index.ts'
import type { FieldMeta, ProviderManifest, Settings } from '../../../shared/providers/manifest.ts'

export function manifestOf(provider: string): ProviderManifest {
  const manifest = manifests.find(({ id }) => id === provider)
  if (manifest) return manifest
  throw new Failure(
    'invalid-input',
    `There is no provider "${provider}".`,
    `Choose one of ${manifests.map(({ id }) => id).join(', ')}.`,
  )
}

export function manifestForUrl(url: string): ProviderManifest | undefined {
  const scheme = /^([a-z][\w+.-]*):\/\//i.exec(url)?.[1]?.toLowerCase()
  return manifests.find(({ schemes }) => scheme !== undefined && schemes.includes(scheme))
}

export function fieldsOf(manifest: ProviderManifest): Map<string, FieldMeta> {
  return new Map(Object.entries(manifest.schema.shape).map(([name, field]) => [name, metaOf(field) ?? { label: name }]))
}

/** The metadata may sit on the field, or inside its `optional` or `default`. */
function metaOf(field: z.ZodType): FieldMeta | undefined {
  const inner = 'innerType' in field.def ? (field.def.innerType as z.ZodType) : undefined
  return (field.meta() as FieldMeta | undefined) ?? (inner && metaOf(inner))
}

export function checkedSettings(manifest: ProviderManifest, settings: Settings): Settings {
  const fields = fieldsOf(manifest)
  const known = `The fields of ${manifest.label} are ${[...fields.keys()].join(', ')}.`
  const stranger = Object.keys(settings).find((name) => !fields.has(name))
  if (stranger) throw new Failure('invalid-input', `There is no field "${stranger}".`, known)
  const result = manifest.schema.safeParse(settings)
  if (result.success) return result.data as Settings
  const problems = result.error.issues.map(({ path, message }) => {
    const name = String(path[0] ?? '')
    const label = fields.get(name)?.label
    if (!label) return message
    return settings[name] === undefined && /received undefined/.test(message)
      ? `${label} is needed`
      : `${label}: ${message}`
  })
  throw new Failure('invalid-input', `${problems.join('; ').replace(/\.$/, '')}.`, 'Correct the connection’s settings.')
}
