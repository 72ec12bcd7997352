import { valueText } from '../../../shared/model/headers.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import type { ProviderManifest, SendField } from '../../../shared/providers/manifest.ts'
import { invalid } from './failures.ts'

function checkValue({ name, type, choices }: SendField, text: string): void {
  const allowed = type === 'boolean' ? ['true', 'false'] : choices
  if (allowed && !allowed.includes(text)) throw invalid(`${name} cannot be "${text}".`, `Use ${allowed.join(' or ')}.`)
  if (/int|timestamp/.test(type) && !/^\d+$/.test(text)) {
    throw invalid(`${name} cannot be "${text}".`, 'Give a whole number, zero or more.')
  }
}

/** A message's properties as text, once it is known that the provider has each of them and each of its other parts. */
export function readSendFields(outgoing: Outgoing, manifest: ProviderManifest): Map<string, string> {
  for (const part of ['key', 'correlationId', 'groupId'] as const) {
    if (outgoing[part] !== undefined && !manifest.sendParts.includes(part)) {
      throw invalid(`${manifest.label} messages have no ${part}.`, 'Send it as a header instead.')
    }
  }
  const values = new Map<string, string>()
  for (const property of outgoing.properties) {
    const field = manifest.sendFields.find(({ name }) => name === property.name)
    if (!field) {
      const known = manifest.sendFields.map(({ name }) => name).join(', ')
      throw invalid(`${manifest.label} has no property "${property.name}".`, `Use a header, or one of: ${known}.`)
    }
    const text = valueText(property)
    checkValue(field, text)
    values.set(field.name, text)
  }
  return values
}

export function numberAtMost(max: number, fields: ReadonlyMap<string, string>, name: string): number | undefined {
  const text = fields.get(name)
  if (text === undefined) return undefined
  if (Number(text) > max) throw invalid(`${name} cannot be ${text}.`, `Give a number from 0 to ${max}.`)
  return Number(text)
}
