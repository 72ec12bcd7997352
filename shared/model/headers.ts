import { z } from 'zod'

/** `number` is a decimal of no fixed width, as SQS has. */
export const NUMERIC_TYPES = [
  'number',
  'int8',
  'uint8',
  'int16',
  'uint16',
  'int32',
  'uint32',
  'int64',
  'uint64',
  'float',
  'double',
  'decimal',
] as const

/** `binary` is base64, and `timestamp` is milliseconds since 1970. */
export const TEXTUAL_TYPES = ['string', 'binary', 'timestamp', 'uuid', 'symbol', 'char'] as const

export type NumericType = (typeof NUMERIC_TYPES)[number]
export type ScalarType = NumericType | (typeof TEXTUAL_TYPES)[number]

/** Numbers are held as text, so that none is rounded on its way through. */
export type TypedValue =
  | { readonly type: ScalarType; readonly value: string }
  | { readonly type: 'boolean'; readonly value: boolean }
  | { readonly type: 'null'; readonly value: null }
  | { readonly type: 'list'; readonly value: readonly TypedValue[] }
  | { readonly type: 'map'; readonly value: readonly TypedHeader[] }

export type TypedHeader = TypedValue & {
  readonly name: string
  /** The broker's own refinement of the type, such as `float` in SQS's `Number.float`. */
  readonly subtype?: string
}

const typedValueSchema: z.ZodType<TypedValue> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.enum([...NUMERIC_TYPES, ...TEXTUAL_TYPES]), value: z.string() }),
    z.object({ type: z.literal('boolean'), value: z.boolean() }),
    z.object({ type: z.literal('null'), value: z.null() }),
    z.object({ type: z.literal('list'), value: z.array(typedValueSchema) }),
    z.object({ type: z.literal('map'), value: z.array(typedHeaderSchema) }),
  ]),
)

export const typedHeaderSchema: z.ZodType<TypedHeader> = z.lazy(() =>
  z.intersection(typedValueSchema, z.object({ name: z.string(), subtype: z.string().optional() })),
)

export function isNumericType(type: string): type is NumericType {
  return (NUMERIC_TYPES as readonly string[]).includes(type)
}

export function stringHeader(name: string, value: string): TypedHeader {
  return { name, type: 'string', value }
}

/** A value as one line of text, for tables and for protocols that carry only strings. */
export function valueText(typed: TypedValue): string {
  switch (typed.type) {
    case 'list':
      return `[${typed.value.map(valueText).join(', ')}]`
    case 'map':
      return `{${typed.value.map((member) => `${member.name}: ${valueText(member)}`).join(', ')}}`
    default:
      return String(typed.value)
  }
}

/** The text of the first header with this name. */
export function headerText(headers: readonly TypedHeader[], name: string): string | undefined {
  const header = headers.find((candidate) => candidate.name === name)
  return header && valueText(header)
}
