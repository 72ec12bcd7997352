import { targets } from '../../e2e/conformance/targets/index.ts'
import { fieldsOf } from '../../electron/core/connections/fields.ts'
import { manifests } from '../../shared/providers/index.ts'
import type { FieldMeta, ProviderManifest } from '../../shared/providers/manifest.ts'
import { code, table } from './markdown.ts'

const TRAITS = {
  list: 'List',
  browse: 'Browse',
  tap: 'Live copies',
  receive: 'Receive',
  publish: 'Send',
  purge: 'Purge',
}
/** A field that this many providers describe alike is explained once. */
const SHARED_BY = 3

export function supportTable(): string {
  return table(
    ['Target', 'Tested on', ...Object.values(TRAITS)],
    targets.map(({ name, server, traits }) => [
      name,
      `${server.name} (${server.kind})`,
      ...Object.keys(TRAITS).map((trait) => (traits.some((each) => each === trait) ? 'yes' : '')),
    ]),
  )
}

export function effectsTable(): string {
  return table(
    ['Broker', 'Looking', 'Acknowledging'],
    manifests.map(({ label, manual }) => [label, manual.peek, manual.acknowledge]),
  )
}

export function permissionTables(): string {
  return manifests
    .map(({ label, manual }) => `## ${label}\n\n${table(['Action', 'Needs'], Object.entries(manual.permissions))}`)
    .join('\n\n')
}

function fieldRow([name, { label, help, secret }]: [string, FieldMeta]): string[] {
  return [code(name), `${label}${secret ? ' (secret)' : ''}`, help ?? '']
}

export function fieldTables(): string {
  const keyOf = (field: [string, FieldMeta]): string => fieldRow(field).join()
  const uses = Map.groupBy(
    manifests.flatMap((manifest) => [...fieldsOf(manifest)]),
    keyOf,
  )
  const isShared = (field: [string, FieldMeta]): boolean => (uses.get(keyOf(field))?.length ?? 0) >= SHARED_BY
  const section = (manifest: ProviderManifest): string => {
    const { id, label, schemes, ambient, destinationHelp, sendFields } = manifest
    const fields = [...fieldsOf(manifest)]
    const direct = [...schemes.map((scheme) => `${scheme}://…`), ...(ambient ? [id] : [])].map((form) =>
      code(`-c ${form}`),
    )
    const shared = fields.filter(isShared).map(([name]) => code(name))
    return [
      `### ${label} (${code(id)})`,
      `${direct.length ? `Unsaved: ${direct.join(', ')}. ` : ''}Destinations: ${destinationHelp}`,
      fields.some((field) => !isShared(field)) &&
        table(['Field', 'In the form', 'Meaning'], fields.filter((field) => !isShared(field)).map(fieldRow)),
      shared.length > 0 && `Common fields: ${shared.join(', ')}.`,
      sendFields.length > 0 &&
        `Fields of a sent message (${code('--field')}): ${sendFields.map(({ name }) => code(name)).join(', ')}.`,
    ]
      .filter(Boolean)
      .join('\n\n')
  }
  const common = [...uses.values()].map(([field]) => field).filter(isShared)
  return [
    `### Common fields\n\n${table(['Field', 'In the form', 'Meaning'], common.map(fieldRow))}`,
    ...manifests.map(section),
  ].join('\n\n')
}
