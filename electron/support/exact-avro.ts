import { createRequire } from 'node:module'
import type { Schema, Type } from 'avsc'

/** A type whose longs are BigInts. `references` define names that the schema uses, each after those it needs. */
export function avroType(schema: string, references: readonly string[] = []): Type {
  // Required here, since most runs decode no Avro.
  const avro: typeof import('avsc') = createRequire(import.meta.url)('avsc')
  const exactLong = avro.types.LongType.__with({
    fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
    toBuffer: (value: bigint | number) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer),
    fromJSON: BigInt,
    toJSON: Number,
    isValid: (value: unknown) => typeof value === 'bigint' || Number.isInteger(value),
    compare: (left: bigint, right: bigint) => Number(left - right),
  })
  const registry = { long: exactLong }
  // The registry is consulted for a bare name only, and a long with a logical type is written as an object.
  const typeHook = (part: Schema): Type | undefined =>
    typeof part === 'object' && 'type' in part && part.type === 'long' ? exactLong : undefined
  for (const reference of references) avro.Type.forSchema(JSON.parse(reference), { registry, typeHook })
  return avro.Type.forSchema(JSON.parse(schema), { registry, typeHook })
}
