import type { JsonObject } from '../../../shared/model/json.ts'

/** The schema that all of these documents satisfy. A member is required where every one of them has it. */
export function inferSchema(documents: readonly unknown[]): JsonObject {
  return { $schema: 'https://json-schema.org/draft/2020-12/schema', ...describe(documents) }
}

function describe(values: readonly unknown[]): JsonObject {
  if (values.length === 0) return {}
  const types = new Set(values.map(typeName))
  if (types.has('number')) types.delete('integer')
  const objects = values.filter((value): value is Record<string, unknown> => typeName(value) === 'object')
  const members = [...Map.groupBy(objects.flatMap(Object.entries), ([name]) => name)]
  return {
    type: types.size === 1 ? [...types][0] : [...types],
    ...(types.has('array') && { items: describe(values.filter(Array.isArray).flat()) }),
    ...(objects.length > 0 && {
      properties: Object.fromEntries(members.map(([name, found]) => [name, describe(found.map(([, value]) => value))])),
      required: members.filter(([, found]) => found.length === objects.length).map(([name]) => name),
    }),
  }
}

function typeName(value: unknown): string {
  if (value === null) return 'null'
  if (Array.isArray(value)) return 'array'
  return Number.isInteger(value) ? 'integer' : typeof value
}
