import avro from 'avsc'

const BITMAP_FIELDS = ['changedFields', 'nulledFields', 'diffFields']

/** The fields of a record, or of the record within an optional one. */
export function fieldsOf(type: avro.Type | undefined): readonly { readonly name: string; readonly type: avro.Type }[] {
  const branches = type && 'types' in type ? (type.types as avro.Type[]) : [type]
  return branches.find((branch) => branch instanceof avro.types.RecordType)?.fields ?? []
}

/** `0x…` marks top-level fields, with field 0 in the lowest bit. `3-0x…` marks the parts of the compound field 3. */
function namesIn(entry: string, schema: avro.Type): string[] {
  const [, position, hex] = /^(?:(\d+)-)?(0x[\da-f]+)$/i.exec(entry) ?? []
  if (!hex) return [entry]
  const parent = position === undefined ? undefined : fieldsOf(schema)[Number(position)]
  const bits = BigInt(hex)
  return fieldsOf(position === undefined ? schema : parent?.type)
    .filter((_, index) => (bits >> BigInt(index)) & 1n)
    .map(({ name }) => (parent ? `${parent.name}.${name}` : name))
}

/** A change event's header, with field names in place of its bitmaps. */
export function withFieldNames(header: Readonly<Record<string, unknown>>, schema: avro.Type): Record<string, unknown> {
  const named = BITMAP_FIELDS.flatMap((field) => {
    const entries = header[field]
    return Array.isArray(entries) ? [[field, entries.flatMap((entry) => namesIn(String(entry), schema))]] : []
  })
  return { ...header, ...Object.fromEntries(named) }
}
