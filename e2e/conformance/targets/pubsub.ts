import { startPubSubMock } from '../../brokers/pubsub-mock.ts'
import type { Target, Trait } from '../target.ts'

/** Each destination is one half of a topic and a subscription of the same name. */
function target(kind: string, traits: Trait[], prefix: string): Target {
  const bare = (name: string) => name.slice(prefix.length)
  return {
    name: `Pub/Sub ${kind}`,
    provider: 'pubsub',
    server: { name: "a mock on Google's API definition", kind: 'mock' },
    // Not `binary`, which includes empty bodies: Pub/Sub takes none.
    traits: ['list', 'named', ...traits],
    headers: [
      { name: 'zip', type: 'string', value: '00420' },
      { name: 'city', type: 'string', value: '東京' },
    ],
    async start() {
      const mock = await startPubSubMock()
      return {
        port: mock.port,
        settings: mock.settings,
        async create(name) {
          mock.createTopic(name)
          // Pub/Sub counts deliveries only under a dead-letter policy.
          mock.createSubscription(name, name, {
            deadLetterPolicy: { deadLetterTopic: mock.topicPath(name), maxDeliveryAttempts: 100 },
          })
          return prefix + name
        },
        seed: async (name, bodies) =>
          mock.publish(
            bare(name),
            bodies.map((data) => ({ data })),
          ),
        drain: async (name) => mock.waiting(bare(name)).map(({ data }) => data),
        ready: async (name) => mock.waiting(bare(name)).length,
        names: async () => [...mock.subscriptions.keys()],
        stop: mock.stop,
      }
    },
  }
}

export const pubSubTargets = [
  target('subscription', ['receive', 'visibility', 'uncounted'], ''),
  target('topic', ['tap', 'publish', 'ordered', 'linked'], 'topic:'),
]
