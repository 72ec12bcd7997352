import { connectingProvider } from '../common/connecting-provider.ts'
import { networkSteps, notTested } from '../common/test-steps.ts'
import type { Connection } from '../contract.ts'
import { type Config, loadConfig } from './config.ts'
import { listJetStream, openConsumer, openStream } from './jetstream.ts'
import { Link } from './link.ts'
import { parseName } from './names.ts'
import { queueGroupEndpoint } from './queue-group.ts'
import { subjectEndpoint } from './subject.ts'

async function connect(config: Config): Promise<Connection & { readonly link: Link }> {
  const link = await Link.open(config)
  return {
    link,
    list: () => listJetStream(link),
    async open(text) {
      const name = parseName(text)
      switch (name.kind) {
        case 'subject':
          return subjectEndpoint(link, name.subject)
        case 'queue':
          return queueGroupEndpoint(link, text, name.group, name.subject)
        case 'stream':
          return openStream(link, name.stream)
        case 'consumer':
          return openConsumer(link, name.stream, name.consumer)
      }
    },
    isBroken: () => link.life.failure !== undefined,
    close: () => link.client.close(),
  }
}

export const provider = connectingProvider({
  load: loadConfig,
  connect,
  network(config, signal) {
    const [dns, tcp, tls] = networkSteps(config.address, config.tls, signal)
    const laterTls = notTested('TLS', 'NATS begins it after its greeting, so signing in checks it.')
    return [dns, tcp, config.address.secure ? laterTls : tls]
  },
  signedIn: ({ link: { client } }) =>
    `Connected to NATS ${client.info?.version}, ${client.info?.jetstream ? 'with' : 'without'} JetStream.`,
  afterwards: () => [notTested('Permission to subscribe and send', 'Trying it would be seen by other clients.')],
})
