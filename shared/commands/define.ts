import { z } from 'zod'
import type { Start } from '../model/message.ts'

/**
 * What a command does to the connection that it names. `local` touches no broker, `disturb` takes messages and
 * returns them at once, and `hold` keeps them from their consumers.
 */
export type Effect = 'local' | 'read' | 'disturb' | 'hold' | 'write' | 'destroy'

export interface Command<Input extends z.ZodType, Output> {
  readonly effect: Effect
  readonly input: Input
  /** Only a type: it is never set. */
  readonly output?: Output
}

export function returning<Output>(): <Shape extends z.ZodRawShape>(
  effect: Effect,
  shape: Shape,
) => Command<z.ZodObject<Shape, z.core.$strict>, Output> {
  return (effect, shape) => ({ effect, input: z.strictObject(shape) })
}

export const name = z.string().min(1, 'must not be blank')
export const count = z.int().positive()

/** An id, a saved name, `sandbox`, a broker URL, or a provider that follows the environment. */
export const connection = name

export const place = { connection, destination: name }
export const placeSchema = z.object(place)
export type Place = z.infer<typeof placeSchema>

/** A path on disk. It is always called `file`, so that the window can insist that it came from a dialog. */
export const file = name
/** One that the command writes. */
export const targetFile = name.describe('written')

/** Some rows of a capture; without `rows`, all that its current filter matches, in the order shown. */
export const selection = z.object({ capture: name, rows: z.array(z.int().nonnegative()).optional() })
export type Selection = z.infer<typeof selection>

export const start: z.ZodType<Start, Start> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('earliest') }),
  z.object({ kind: z.literal('latest') }),
  z.object({ kind: z.literal('last'), count }),
  z.object({ kind: z.literal('time'), at: z.number() }),
  z.object({ kind: z.literal('position'), position: name, partition: z.string().optional() }),
])

/** How a message is presented: as the trigger input, or as one of its provider's shapes. */
export const presentation = {
  shape: z.string().optional(),
  /** The listener shape's part name. */
  partName: name.optional(),
  includeHandles: z.boolean().optional(),
}

export const decoderSchema = z.object({
  format: z.enum(['protobuf', 'avro']),
  /** The text of the .proto or .avsc file. */
  schema: name,
  messageType: z.string().optional(),
})
export type Decoder = z.infer<typeof decoderSchema>
