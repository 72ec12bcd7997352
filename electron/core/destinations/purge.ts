import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Call } from '../call.ts'
import { capability, openPlace, placeLabel, productionPoints, statsIfAny } from '../places.ts'
import { counted } from '../wording.ts'

export async function purge(
  { dryRun, ...place }: ParsedInput<'destinations.purge'>,
  call: Call,
): Promise<CommandOutput<'destinations.purge'>> {
  const opened = await openPlace(call, place)
  const { name } = opened.endpoint
  capability(opened, 'purge')
  const { depth: about } = await statsIfAny(call, opened)
  if (dryRun) return { about, dryRun }
  if (call.consent.typedName !== name) {
    const points = [
      `Every message in it is deleted${about === undefined ? '' : `: about ${counted(about)} now`}.`,
      'A purge cannot be undone.',
      ...productionPoints(opened),
    ]
    throw new Failure('needs-consent', `Purge ${placeLabel(opened)}?`, 'Type its name to go on.', {
      kind: 'type-name',
      points,
      name,
    })
  }
  await opened.endpoint.purge?.(call)
  return { about, dryRun }
}
