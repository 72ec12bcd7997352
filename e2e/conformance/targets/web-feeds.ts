import { isUtf8 } from 'node:buffer'
import { LOOPBACK } from '../../brokers/process.ts'
import { startWebFeeds } from '../../brokers/web-feeds.ts'
import type { Target } from '../target.ts'

function target(name: string, provider: string, scheme: string, traits: Target['traits']): Target {
  return {
    name,
    provider,
    traits,
    headers: [],
    server: { name: 'a local server', kind: 'mock' },
    async start() {
      const server = await startWebFeeds()
      return {
        port: server.port,
        settings: (port) => ({ url: `${scheme}://${LOOPBACK}:${port}/` }),
        create: async (room) => `/${room}`,
        async seed(path, bodies) {
          for (const body of bodies) server.publish(path, body, !isUtf8(body))
        },
        drain: async (path) => server.seen(path),
        names: async () => [],
        stop: server.stop,
      }
    },
  }
}

export const webFeedTargets: Target[] = [
  target('WebSocket', 'websocket', 'ws', ['tap', 'publish', 'ordered', 'binary', 'linked']),
  { ...target('Server-Sent Events', 'sse', 'http', ['tap', 'ordered', 'linked']), cannotCarry: /\r/ },
]
