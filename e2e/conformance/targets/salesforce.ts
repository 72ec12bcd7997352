import { startSalesforceMock } from '../../brokers/salesforce-mock.ts'
import type { Target } from '../target.ts'

export const salesforceTargets: Target[] = [
  {
    name: 'Salesforce platform event',
    provider: 'salesforce',
    server: { name: "a mock on Salesforce's API definition", kind: 'mock' },
    // Not `linked`: until its first keepalive, Salesforce names no position that a dropped follow could resume from.
    traits: ['named', 'browse', 'positioned', 'publish', 'ordered', 'binary'],
    headers: [
      { name: 'zip', type: 'string', value: '00420' },
      { name: 'raw', type: 'binary', value: '//6A' },
    ],
    async start() {
      const mock = await startSalesforceMock()
      return {
        port: mock.port,
        settings: mock.settings,
        create: async (name) => mock.createTopic(`/event/${name}__e`, { type: 'record', name: 'Event', fields: [] }),
        seed: async (name, bodies) =>
          void mock.publish(
            name,
            bodies.map((payload) => ({ payload })),
          ),
        drain: async (name) => mock.topics.get(name).events.map(({ event }) => event.payload),
        names: async () => [...mock.topics.keys()],
        stop: mock.stop,
      }
    },
  },
]
