import type { DestinationList } from '../../../shared/commands/destinations.ts'
import type { Destination } from '../../../shared/model/destination.ts'
import { isFailure } from '../../../shared/model/errors.ts'
import { isGranted } from '../agent-policy.ts'
import type { Call } from '../call.ts'
import { manifestOf } from '../connections/fields.ts'

export async function listDestinations(call: Call, reference: string): Promise<DestinationList> {
  const { connections, sessions, preferences, redactor } = call.services
  const connection = connections.find(reference)
  const { link } = await sessions.get(connection, call)
  let unlisted = link.list ? undefined : 'This kind of connection has no list; open a destination by name.'
  const listed =
    (await link.list?.(call).catch((error: unknown) => {
      if (!isFailure(error, 'forbidden', 'unsupported')) throw error
      unlisted = redactor.text(`${error.message} ${error.hint}`)
      return []
    })) ?? []

  const byName = new Map<string, Destination>(listed.map((destination) => [destination.name, destination]))
  const remembered = preferences.remembered(connection.id)
  const preset = unlisted && manifestOf(connection.provider).defaultDestination?.(await connection.loadSettings())
  const others = remembered.filter(({ starred }) => starred || unlisted)
  if (preset && !others.some(({ name }) => name === preset)) {
    const endpoint = await link.open(preset, {}, call).catch(() => undefined)
    others.push({ name: endpoint?.name ?? preset, kind: endpoint?.kind, starred: false })
  }
  for (const { name, kind = 'queue' } of others) if (!byName.has(name)) byName.set(name, { name, kind })
  const starred = new Set(remembered.filter((each) => each.starred).map(({ name }) => name))
  const isShown = ({ name }: Destination): boolean =>
    call.caller.surface !== 'agent' || isGranted(connection.agents, 'list', name)
  const destinations = [...byName.values()]
    .filter(isShown)
    .map((each) => ({ ...each, starred: starred.has(each.name) }))
  return { destinations, unlisted, at: Date.now() }
}
