import type { DestinationView } from '../../../shared/commands/destinations.ts'
import type { Choice } from '../../ui/fields.tsx'

/** The trigger input, whose value is '', and then the provider's own shapes. */
export function shapeChoices(view: DestinationView | undefined): Choice<string>[] {
  return [{ value: '', label: '{{input}}' }, ...(view?.shapes ?? []).map(({ id, label }) => ({ value: id, label }))]
}
