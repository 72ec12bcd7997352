import { connectingProvider } from '../common/connecting-provider.ts'
import { settingRows } from '../common/details.ts'
import { notTested } from '../common/test-steps.ts'
import type { Connection } from '../contract.ts'
import { type Config, loadConfig } from './config.ts'
import { diagnoseFilter } from './diagnose.ts'
import { Link } from './link.ts'
import { topicPublish } from './publish.ts'
import { filterTap } from './tap.ts'
import { checkFilter } from './topics.ts'

async function connect(config: Config, signal: AbortSignal): Promise<Connection & { readonly link: Link }> {
  const link = await Link.open(config, signal)
  const links = new Set([link])
  const settings = settingRows({
    'MQTT version': link.config.version,
    'Client ID': link.client.options.clientId,
    'Subscription QoS': config.qos,
    "Broker's highest QoS": link.limits?.maximumQoS,
    'Largest packet': link.limits?.maximumPacketSize,
    'Retained messages': link.limits?.retainAvailable,
  })
  return {
    link,
    async open(name) {
      checkFilter(name)
      return {
        name,
        kind: 'topic',
        tap: filterTap(link.config, name, links),
        publish: topicPublish(link, name),
        describe: async () => ({ settings, tables: [], routes: [] }),
        diagnose: diagnoseFilter,
      }
    },
    isBroken: () => link.life.failure !== undefined,
    async close() {
      await Promise.all([...links].map((each) => each.close()))
    },
  }
}

export const provider = connectingProvider({
  load: loadConfig,
  connect,
  signedIn: ({ link }) => `Connected as ${link.client.options.clientId} with MQTT ${link.config.version}.`,
  afterwards: () => [
    notTested('Permission to subscribe', 'A broker may accept a subscription and then withhold its messages.'),
    notTested('Permission to send', 'Trying it would publish a message.'),
  ],
})
