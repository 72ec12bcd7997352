import type { z } from 'zod'
import type { RequestSettings } from '../../../shared/providers/web-feeds.ts'
import type { Connection, Endpoint, Provider } from '../contract.ts'
import { networkSteps, runSteps } from './test-steps.ts'
import { loadRequest, type WebRequest } from './web-request.ts'

interface WebFeed<Settings> {
  readonly schema: z.ZodType<Settings>
  /** What can be done with a path. It must hold nothing open once `closing` has aborted. */
  endpoint(request: WebRequest, settings: Settings, closing: AbortSignal): Pick<Endpoint, 'tap' | 'publish'>
  /** Opens the feed and closes it again, sending nothing. */
  probe(request: WebRequest, settings: Settings, signal: AbortSignal): Promise<string>
}

/** Connecting and opening touch nothing: a server may take any request for a session. */
export function webProvider<Settings extends RequestSettings>({
  schema,
  endpoint,
  probe,
}: WebFeed<Settings>): Provider {
  return {
    async connect(given): Promise<Connection> {
      const settings = schema.parse(given)
      const closing = new AbortController()
      const { url } = await loadRequest(settings, undefined)
      return {
        list: async () => [{ name: url.pathname, kind: 'feed' }],
        async open(path) {
          const request = await loadRequest(settings, path)
          return { name: request.url.pathname, kind: 'feed', ...endpoint(request, settings, closing.signal) }
        },
        isBroken: () => false,
        close: async () => closing.abort(),
      }
    },
    test: (given, path, { signal }) =>
      runSteps(async () => {
        const settings = schema.parse(given)
        const request = await loadRequest(settings, path)
        return [
          ...networkSteps(request.address, request.tls, signal),
          { name: 'Sign-in', run: () => probe(request, settings, signal) },
        ]
      }, signal),
  }
}
