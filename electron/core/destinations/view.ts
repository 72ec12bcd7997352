import type { DestinationView } from '../../../shared/commands/destinations.ts'
import type { Call } from '../call.ts'
import { holdLimits } from '../leases/terms.ts'
import type { Opened } from '../places.ts'

export async function destinationView(
  call: Call,
  { endpoint, provider, connection }: Opened,
): Promise<DestinationView> {
  const { name, kind, browse, tap, receive } = endpoint
  const positioned = browse?.positioned === true
  const cost = browse ? 'Browsing changes nothing: no message is taken, and no count or position moves.' : receive?.cost
  return {
    name,
    kind,
    peek: cost === undefined ? undefined : { cost, positioned },
    tail: positioned ? { positioned } : tap && { creates: tap.creates, positioned },
    receive: receive && {
      ...holdLimits(receive),
      releaseScope: receive.releaseScope,
      timer: receive.visibility ? 'broker' : 'ours',
      deadLetterTo: await receive.deadLetterRoute?.(call).catch(() => undefined),
    },
    send: endpoint.publish !== undefined,
    purge: endpoint.purge !== undefined,
    webhook: endpoint.webhook !== undefined,
    handOver: endpoint.handOver !== undefined,
    actions: (endpoint.actions ?? []).map(({ name, label, effect, fields }) => ({ name, label, effect, fields })),
    shapes: (provider.shapes ?? []).map(({ id, label }) => ({ id, label })),
    preferences: call.services.preferences.get(connection.id, name),
  }
}
