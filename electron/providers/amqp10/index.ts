import { connectingProvider } from '../common/connecting-provider.ts'
import { notTested } from '../common/test-steps.ts'
import type { Connection } from '../contract.ts'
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

export const provider = connectingProvider({
  load: loadConfig,
  connect,
  signedIn: ({ peer }, { username }) => `Signed in to ${peer.productName} as "${username ?? 'anonymous'}".`,
  afterwards: () => [notTested('Permission to receive and send', 'Trying it would change the queue.')],
})
