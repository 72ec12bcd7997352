import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { connectingProvider } from '../common/connecting-provider.ts'
import { notTested, type Step } from '../common/test-steps.ts'
import type { Connection } from '../contract.ts'
import { topicBrowse } from './browse.ts'
import { Cluster } from './cluster.ts'
import { type Config, loadConfig } from './config.ts'
import { depthsOf, describeTopic, listTopics } from './describe.ts'
import { diagnoseTopic } from './diagnose.ts'
import { topicPublish } from './publish.ts'
import { shapes } from './shapes.ts'

async function connect(config: Config): Promise<Connection> {
  const cluster = new Cluster(config)
  await cluster.topics([]).catch(async (error: unknown) => {
    await cluster.close()
    if (config.sasl || !isFailure(error, 'unreachable')) throw error
    // A broker that wants a login hangs up without saying so.
    throw new Failure('unreachable', error.message, `${error.hint} If it needs SASL, give a user and password.`)
  })
  return {
    list: () => listTopics(cluster),
    async open(name) {
      await cluster.topic(name)
      return {
        name,
        kind: 'stream',
        browse: topicBrowse(cluster, name),
        publish: topicPublish(cluster, name),
        stats: async () => ({ depth: (await depthsOf(cluster, [await cluster.topic(name)]))[0] }),
        describe: () => describeTopic(cluster, name),
        diagnose: () => diagnoseTopic(cluster, name),
      }
    },
    // Nothing is held between requests, and a read fails by itself when its socket closes.
    isBroken: () => false,
    close: () => cluster.close(),
  }
}

function registryStep({ registry }: Config, signal: AbortSignal): Step {
  return {
    name: 'Schema Registry',
    independent: true,
    async run() {
      if (!registry) return { notTested: 'No Schema Registry URL is set.' }
      await registry.request('/schemas/types', { signal })
      return `${registry.base} answers.`
    },
  }
}

export const provider = connectingProvider({
  shapes,
  load: loadConfig,
  connect,
  signedIn: (_connection, { sasl }) =>
    sasl ? `Signed in as "${sasl.username}" with ${sasl.mechanism}.` : 'No login is needed.',
  afterwards: (config, signal) => [
    registryStep(config, signal),
    notTested('Permission to send', 'Trying it would write a record.'),
  ],
})
