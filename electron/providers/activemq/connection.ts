import { Failure } from '../../../shared/model/errors.ts'
import type { JmsDestination } from '../common/jolokia.ts'
import type { Connection } from '../contract.ts'
import { Broker } from './broker.ts'
import type { Config } from './config.ts'
import { createEndpoint } from './endpoint.ts'
import { exists, listDestinations } from './list.ts'
import { parseName, stompName } from './names.ts'

function unknownDestination({ kind, name }: JmsDestination, listed: boolean): Failure {
  const message = listed
    ? `The broker has no ${kind} "${name}".`
    : `The broker does not say whether it has a ${kind} "${name}".`
  const points = [message, `ActiveMQ creates a ${kind} when it is first used, so a misspelt name would stay behind.`]
  return new Failure('needs-consent', message, `Check the name, or confirm to open it and let the broker create it.`, {
    kind: 'confirm',
    points,
    isAbsent: listed,
  })
}

export async function openConnection(config: Config, signal: AbortSignal): Promise<Connection> {
  const broker = new Broker(config)
  // It carries nothing, so it ends only when the broker is gone.
  const sentinel = await broker.link(signal)
  const agreed = new Set<string>()
  return {
    list: (ctx) => listDestinations(broker, ctx.signal),
    async open(name, { create }, ctx) {
      const destination = parseName(name)
      const known = create || agreed.has(stompName(destination)) || (await exists(broker, destination, ctx.signal))
      if (!known) throw unknownDestination(destination, known === false)
      agreed.add(stompName(destination))
      return createEndpoint(broker, destination)
    },
    isBroken: () => sentinel.failure !== undefined,
    close: () => broker.close(),
  }
}
