import { Failure } from '../../../shared/model/errors.ts'
import { NO_DESTINATION, networkSteps, notTested, runSteps, type Step } from '../common/test-steps.ts'
import type { Provider } from '../contract.ts'
import { Broker } from './broker.ts'
import { loadConfig } from './config.ts'
import { openConnection } from './connection.ts'
import { exists } from './list.ts'
import { parseName } from './names.ts'
import { shapes } from './shapes.ts'

function brokerSteps(broker: Broker, name: string | undefined, signal: AbortSignal): Step[] {
  const { address, tls, login, jolokia } = broker.config
  return [
    ...networkSteps(address, tls, signal),
    {
      name: 'Sign-in',
      async run() {
        await (await broker.link(signal)).close()
        return login.username ? `Signed in as "${login.username}".` : 'The broker needs no login.'
      },
    },
    {
      name: 'Jolokia',
      independent: true,
      run: async () =>
        jolokia
          ? `It lists ${(await jolokia.destinations(signal)).length} destinations.`
          : { notTested: 'No Jolokia URL is set.' },
    },
    {
      name: 'Destination',
      async run() {
        if (!name) return NO_DESTINATION
        const destination = parseName(name)
        const found = await exists(broker, destination, signal)
        if (found === undefined) return { notTested: 'The broker gives no list, and opening the name would create it.' }
        if (found) return `The ${destination.kind} "${destination.name}" exists.`
        const hint = 'Check the name, and whether it is a queue or a /topic/.'
        throw new Failure('not-found', `The broker has no ${destination.kind} "${destination.name}".`, hint)
      },
    },
    notTested('Permission to receive', 'Trying it would mark a message as redelivered.'),
    notTested('Permission to send', 'Trying it would publish a message.'),
  ]
}

export const provider: Provider = {
  shapes,
  connect: async (settings, _host, { signal }) => openConnection(await loadConfig(settings), signal),
  test: (settings, destination, { signal }) =>
    runSteps(async () => brokerSteps(new Broker(await loadConfig(settings)), destination, signal), signal),
}
