import { z } from 'zod'
import type { FieldMeta } from '../../../shared/providers/manifest.ts'

export interface FormField extends FieldMeta {
  readonly name: string
  readonly type: 'string' | 'number' | 'integer' | 'boolean'
  readonly required: boolean
  readonly default?: string | number | boolean
  readonly enum?: readonly string[]
}

/** zod's JSON Schema carries each field's type, default and metadata, however the field was wrapped. */
export function formFields(schema: z.ZodObject): FormField[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
  return Object.entries(properties).map(
    ([name, property]) =>
      ({ type: 'string', ...(property as object), name, required: required.includes(name) }) as FormField,
  )
}
