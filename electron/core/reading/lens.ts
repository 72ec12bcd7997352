import type { Decoder } from '../../../shared/commands/define.ts'
import type { Call } from '../call.ts'
import type { Lens } from '../payload/inspected.ts'
import { compileDecoder } from '../payload/layers/binary-formats.ts'
import type { Origin } from '../payload/trigger-input.ts'

/** A destination that is open, or the one that a capture was read from. */
type Source = { readonly connection: { readonly id: string }; readonly origin: Origin }

export function lensFor({ services }: Call, { connection, origin }: Source, given?: Decoder): Lens {
  const decoder = given ?? services.preferences.get(connection.id, origin.destination).decoder
  return { ...origin, format: decoder && compileDecoder(decoder) }
}
