import type { Call } from '../call.ts'
import type { Origin } from '../payload/trigger-input.ts'
import type { OpenCapture } from './captures.ts'

/** A new capture that reads bodies as the destination's preferences say. */
export function openCapture(
  { services, caller }: Call,
  { id, name }: OpenCapture['connection'],
  origin: Origin,
): Promise<OpenCapture> {
  return services.captures.open(caller, { id, name }, origin, services.preferences.get(id, origin.destination))
}
