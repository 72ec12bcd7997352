import type { BodyView } from '../../../shared/model/capture.ts'
import { headerText } from '../../../shared/model/headers.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { type Message, PROPERTY } from '../../../shared/model/message.ts'
import { asBuffer } from '../../support/bytes.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { type Spelled, spell } from './bytes.ts'
import { JsonText, nestsDeeperThan } from './json-text.ts'
import { type BinaryFormat, formatForContentType, peelBinaryFormat } from './layers/binary-formats.ts'
import { isCompression, peelCompression } from './layers/compression.ts'
import { peelEnvelope } from './layers/envelopes.ts'
import type { Content, Layer } from './layers/layer.ts'
import { peelBase64, peelJsonString } from './layers/text.ts'

const BOM = '\uFEFF'

export interface Decoded {
  readonly kind: BodyView['kind']
  /** The body as sent; absent when there is none. */
  readonly raw?: Spelled
  /** Outermost first. */
  readonly layers: readonly Layer[]
  /** What lies under the layers, unless that is binary. */
  readonly text?: string
  readonly hasBom: boolean
  readonly json?: JsonText
  readonly notices: readonly string[]
}

interface Peeled {
  readonly layers: readonly Layer[]
  readonly content: Content
}

interface Hints {
  readonly encoding?: string
  readonly format?: BinaryFormat
  readonly notices: string[]
}

/** A pure function of the message, and of the destination's schema file where it has one. */
export function decode(message: Message, schemaFormat?: BinaryFormat, raw?: Spelled): Decoded {
  const notices = message.unreadable ? [message.unreadable] : []
  if (message.body === null && !message.decoded) return { kind: 'none', layers: [], hasBom: false, notices }

  const body = readContent(asBuffer(message.body ?? new Uint8Array()), notices, raw)
  const encoding = label(message, PROPERTY.contentEncoding, 'content-encoding')?.toLowerCase()
  const format = formatForContentType(label(message, PROPERTY.contentType, 'content-type')) ?? schemaFormat
  const { layers, content } = message.decoded
    ? decodedByProvider(message.decoded, notices)
    : peel(body, { encoding, format, notices }, 0)
  if (encoding && isCompression(encoding) && !notices.length && !layers.some((layer) => layer.name === encoding)) {
    notices.push(`It is labelled ${encoding}, but is not ${encoding} data.`)
  }
  const kind = kindOf(content)
  return {
    kind,
    raw: message.body ? body.spelled : undefined,
    layers,
    text: content.text,
    hasBom: hasBom(content),
    json: kind === 'json' ? new JsonText(content.text as string) : undefined,
    notices,
  }
}

export function layerNames(decoded: Decoded): string[] {
  return decoded.layers.map((layer) => layer.name)
}

/** Gives edited content the original's layers back. Undefined where one of them cannot be rebuilt faithfully. */
export function rewrapper(decoded: Decoded): ((text: string) => Buffer) | undefined {
  const wrappers = decoded.layers.map((layer) => layer.wrapper()).filter((wrap) => wrap !== undefined)
  if (decoded.kind === 'binary' || wrappers.length < decoded.layers.length) return undefined
  return (text) =>
    wrappers.reduceRight<Buffer>((inner, wrap) => wrap(inner), Buffer.from((decoded.hasBom ? BOM : '') + text))
}

/** Brokers with no such property carry it as a header. */
function label(message: Message, property: string, header: string): string | undefined {
  const name = message.headers.find(({ name }) => name === property || name.toLowerCase() === header)?.name
  return headerText(message.properties, property) ?? (name && headerText(message.headers, name))
}

function readContent(bytes: Buffer, notices: string[], spelled = spell(bytes)): Content {
  if (spelled.encoding === 'base64') return { bytes, spelled, parsed: undefined }
  const text = spelled.text.startsWith(BOM) ? spelled.text.slice(1) : spelled.text
  // A failed parse is slow, so text that cannot be JSON is not tried.
  const parsed = /^\s*(?:[[{"]|(?:-?\d[\d.eE+-]*|true|false|null)\s*$)/.test(text) ? tryParseJson(text) : undefined
  if (parsed !== undefined && nestsDeeperThan(text, LIMITS.jsonDepth)) {
    notices.push(`It nests deeper than the limit of ${LIMITS.jsonDepth} levels, so it is shown as text.`)
    return { bytes, spelled, text, parsed: undefined }
  }
  return { bytes, spelled, text, parsed }
}

function decodedByProvider({ layers, json }: NonNullable<Message['decoded']>, notices: string[]): Peeled {
  const inner = Buffer.from(json)
  return {
    layers: layers.map((name) => ({ name, inner, step: `Decode it as ${name}.`, wrapper: () => undefined })),
    content: readContent(inner, notices),
  }
}

function peel(content: Content, hints: Hints, depth: number): Peeled {
  const beneath = (layer: Layer, innerHints: Hints): Peeled => {
    const rest = peel(readContent(layer.inner, innerHints.notices), innerHints, depth + 1)
    return { layers: [keepingBom(layer, content), ...rest.layers], content: rest.content }
  }
  const bare = { layers: [], content }
  if (depth === LIMITS.layers) {
    hints.notices.push(`Unwrapping stops after ${LIMITS.layers} layers.`)
    return bare
  }

  const envelope = peelEnvelope(content)
  if (envelope) return beneath(envelope, hints)
  if (isStructuredJson(content)) return bare

  const compression = peelCompression(content.bytes, hints.encoding, hints.notices)
  if (compression) return beneath(compression, { ...hints, encoding: undefined })

  const candidate = peelJsonString(content) ?? (content.parsed === undefined ? peelBase64(content) : undefined)
  if (candidate) {
    const notices: string[] = []
    const peeled = beneath(candidate, { ...hints, notices })
    if (isConvincing(candidate, peeled)) {
      hints.notices.push(...notices)
      return peeled
    }
  }

  const binary =
    hints.format && content.bytes.length > 0 && peelBinaryFormat(content.bytes, hints.format, hints.notices)
  return binary ? { layers: [binary], content: readContent(binary.inner, hints.notices) } : bare
}

function hasBom({ text, spelled }: Content): boolean {
  return text !== undefined && spelled.text.startsWith(BOM)
}

/** A layer is peeled from the text behind a BOM, so an edit must put that back. */
function keepingBom(layer: Layer, outer: Content): Layer {
  const wrap = hasBom(outer) && layer.wrapper()
  return wrap ? { ...layer, wrapper: () => (inner) => Buffer.concat([Buffer.from(BOM), wrap(inner)]) } : layer
}

function isStructuredJson({ parsed }: Content): boolean {
  return typeof parsed === 'object' && parsed !== null
}

/** Many a word and id is valid base64, so it takes more than that to call something a layer. */
function isConvincing(candidate: Layer, { layers, content }: Peeled): boolean {
  if (layers.length > 1 || isStructuredJson(content) || kindOf(content) === 'xml') return true
  const { text = '' } = content
  return candidate.name === 'base64' && text.length >= 12 && text.includes(' ') && !/[^\P{C}\t\r\n]/u.test(text)
}

function kindOf({ bytes, text, parsed }: Content): Decoded['kind'] {
  if (bytes.length === 0) return 'empty'
  if (text === undefined) return 'binary'
  if (parsed !== undefined) return 'json'
  return /^\s*<[?!\p{L}]/u.test(text) && text.trimEnd().endsWith('>') ? 'xml' : 'text'
}
