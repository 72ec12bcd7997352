import { valueText } from '../../../shared/model/headers.ts'
import type { Json } from '../../../shared/model/json.ts'
import type { Message } from '../../../shared/model/message.ts'
import { spell } from './bytes.ts'
import type { Decoded } from './decode.ts'
import { unquote } from './path.ts'

/** All that a plain-text search looks through, in lower case. Our own field names are left out: they would always match. */
export function searchText(message: Message, decoded: Decoded): string {
  const { raw, text, layers, json } = decoded
  const parts = [raw?.text]
  if (layers.length > 0) parts.push(text)
  if (json?.document.includes('\\')) parts.push(unquote(`"${json.document}"`))
  // Words inside a binary body are still worth finding.
  if (decoded.kind === 'binary') parts.push(new TextDecoder().decode(layers.at(-1)?.inner ?? message.body ?? undefined))
  parts.push(message.id, message.source, message.correlationId, message.groupId, message.key && spell(message.key).text)
  for (const header of message.headers) parts.push(`${header.name}=${valueText(header)}`)
  for (const property of message.properties) if (property.type === 'string') parts.push(property.value)
  collectStrings(message.native, parts)
  return foldCase(parts.filter(Boolean).join('\n'))
}

/** A final sigma lower-cases by its neighbours, which differ between a needle and its haystack. */
export function foldCase(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ')
}

function collectStrings(value: Json | undefined, into: (string | undefined)[]): void {
  if (typeof value === 'string') into.push(value)
  else if (typeof value === 'object' && value !== null) {
    for (const member of Object.values(value)) collectStrings(member, into)
  }
}
