import formatXml from 'xml-formatter'
import type { BodyView, MessageView, SchemaViolation } from '../../../shared/model/capture.ts'
import type { Json } from '../../../shared/model/json.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { spell } from '../payload/bytes.ts'
import { type Decoded, layerNames, rewrapper } from '../payload/decode.ts'
import type { Inspected } from '../payload/inspected.ts'
import { indentJson, JsonText, repeatedKeys } from '../payload/json-text.ts'
import { select } from '../payload/path.ts'
import type { Validator, Violation } from '../payload/schema.ts'
import { DERIVED_MEMBERS } from '../payload/trigger-input.ts'
import { writeJson } from '../payload/value.ts'

const SHOWN = LIMITS.shownCharacters

/** A message in one of its provider's shapes. */
export interface Shaped {
  readonly value: Json
  readonly body: { readonly path: string; readonly encoding: 'text' | 'base64' }
}

export function buildMessageView(
  inspected: Inspected,
  validator: Validator | undefined,
  shaped: Shaped | undefined,
): Omit<MessageView, 'row' | 'lease'> {
  const { message, decoded } = inspected
  const { headers, properties, id, correlationId, groupId, partition, position, sentAt, redelivered, deadLetter } =
    message
  const input = indentJson(writeJson(shaped ? shaped.value : withShortBody(inspected)), SHOWN)
  const body = buildBodyView(decoded, message.body?.length ?? null)
  const shown = decoded.json && body.formatted.length < SHOWN ? new JsonText(body.formatted) : undefined
  return {
    headers,
    properties,
    id,
    correlationId,
    groupId,
    partition,
    position,
    sentAt,
    redelivered,
    deadLetter,
    input: input.slice(0, SHOWN),
    inputShortened: input.length > SHOWN || (decoded.raw?.text.length ?? 0) > SHOWN / 4,
    derived: shaped ? [] : DERIVED_MEMBERS,
    parseSteps: parseSteps(decoded, shaped),
    body,
    key: message.key && spell(message.key).text,
    receiveCount: message.deliveries,
    violations: (validator?.(decoded) ?? []).map((violation) => locate(violation, shown)),
  }
}

/** Otherwise a long body would push every member after it out of sight. */
function withShortBody({ input, decoded }: Inspected): Inspected['input'] {
  const text = decoded.raw?.text ?? ''
  return text.length > SHOWN / 4 ? { ...input, body: `${text.slice(0, SHOWN / 4)}…` } : input
}

function buildBodyView(decoded: Decoded, size: number | null): BodyView {
  const { text = '', raw } = decoded
  const formatted = format(decoded)
  const repeated = decoded.json && text.length <= SHOWN ? repeatedKeys(decoded.json) : []
  return {
    size,
    kind: decoded.kind,
    layers: layerNames(decoded),
    formatted: formatted.slice(0, SHOWN),
    decoded: text.slice(0, SHOWN),
    raw: raw?.text.slice(0, SHOWN) ?? '',
    rawEncoding: raw?.encoding ?? 'utf8',
    shortened: Math.max(formatted.length, text.length, raw?.text.length ?? 0) > SHOWN,
    editable: text.length <= SHOWN && rewrapper(decoded) !== undefined,
    notices: [
      ...decoded.notices,
      ...(decoded.hasBom ? ['It begins with a byte order mark, which many JSON parsers refuse.'] : []),
      ...repeated.slice(0, 10).map((key) => `The key ${JSON.stringify(key)} is repeated; most parsers keep the last.`),
    ],
  }
}

function format({ kind, text = '' }: Decoded): string {
  if (kind === 'json') return indentJson(text, SHOWN)
  if (kind !== 'xml' || text.length > SHOWN) return text
  const options = { indentation: '  ', lineSeparator: '\n', collapseContent: true, throwOnFailure: false }
  const formatted = formatXml(text, { ...options, strictMode: true })
  // The formatter also rewrites quotes and empty tags, and only whitespace may change.
  return formatted.replace(/\s/g, '') === text.replace(/\s/g, '') ? formatted : text.replace(/>\s*</g, '>\n<')
}

function parseSteps(decoded: Decoded, shaped: Shaped | undefined): string[] {
  const isBase64 = shaped ? shaped.body.encoding === 'base64' : decoded.raw?.encoding === 'base64'
  return [
    `Take \`input.${shaped?.body.path ?? 'body'}\`${isBase64 ? ' and decode it from base64' : ''}.`,
    ...decoded.layers.map((layer) => layer.step),
    ...(decoded.json ? ['Parse it as JSON.'] : []),
  ]
}

/** A missing member is marked on the opening of the object that lacks it. */
function locate({ path, shownPath, message }: Violation, shown: JsonText | undefined): SchemaViolation {
  const at = (steps: typeof path): JsonText | undefined => shown && (select(shown, steps) as JsonText | undefined)
  const own = at(path)?.node
  return {
    path: shownPath,
    message,
    offset: (own ?? at(path.slice(0, -1))?.node)?.offset ?? 0,
    length: own?.length ?? 1,
  }
}
