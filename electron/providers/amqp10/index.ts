import { amqp10Manifest } from '../../../shared/providers/amqp10.ts'
import { testByConnecting } from '../common/connection-test.ts'
import { networkSteps, notTested } from '../common/test-steps.ts'
import type { Connection, Provider } from '../contract.ts'
import { type Config, loadConfig } from './config.ts'
import { openEndpoint } from './endpoint.ts'
import { Peer } from './peer.ts'
import { activeMqDestinations } from './queue-facts.ts'

async function connect(config: Config, signal: AbortSignal): Promise<Connection & { readonly peer: Peer }> {
  const peer = await Peer.open(config, signal)
  const { jolokia } = config
  return {
    peer,
    list: jolokia && peer.product === 'activemq' ? (ctx) => activeMqDestinations(jolokia, ctx.signal) : undefined,
    open: (name, options, ctx) => openEndpoint(peer, name, options, ctx),
    isBroken: () => peer.life.failure !== undefined,
    close: () => peer.close(),
  }
}

export const provider: Provider = {
  connect: async (settings, _host, { signal }) => connect(await loadConfig(settings), signal),
  test: (settings, destination, ctx) =>
    testByConnecting(async () => {
      const config = await loadConfig(settings)
      return {
        network: networkSteps(config.address, config.tls, ctx.signal),
        destination: destination ?? amqp10Manifest.defaultDestination?.(settings),
        signIn: () => connect(config, ctx.signal),
        signedIn: ({ peer }) => `Signed in to ${peer.productName} as "${config.username ?? 'anonymous'}".`,
        afterwards: [notTested('Permission to receive and send', 'Trying it would change the queue.')],
      }
    }, ctx),
}
