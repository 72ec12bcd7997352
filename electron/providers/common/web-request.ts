import { validateHeaderName, validateHeaderValue } from 'node:http'
import type { z } from 'zod'
import { Failure } from '../../../shared/model/errors.ts'
import type { RequestSettings } from '../../../shared/providers/web-feeds.ts'
import type { Connection, Endpoint, Provider } from '../contract.ts'
import { type Address, HTTP_SCHEMES, parseBrokerUrl, type Schemes } from './broker-url.ts'
import { invalid } from './failures.ts'
import { networkSteps, runSteps } from './test-steps.ts'
import { loadTls, type TlsOptions } from './tls.ts'

const SCHEMES: Schemes = { ...HTTP_SCHEMES, ws: { port: 80, secure: false }, wss: { port: 443, secure: true } }

/** The request that opens a feed. */
export interface WebRequest {
  /** Its query may hold a token, so errors name `where`. */
  readonly url: URL
  readonly where: string
  readonly address: Address
  readonly headers: Readonly<Record<string, string>>
  readonly tls: TlsOptions
}

function parseHeaders(text = ''): [string, string][] {
  return text.split(/\r?\n/).flatMap((line, index): [string, string][] => {
    if (!line.trim()) return []
    const [, name = '', value = ''] = /^\s*([^:]*):(.*)$/.exec(line) ?? []
    try {
      validateHeaderName(name)
      validateHeaderValue(name, value)
    } catch {
      throw invalid(`Line ${index + 1} of the headers is not a header.`, 'Write it as "Name: value".')
    }
    return [[name.toLowerCase(), value.trim()]]
  })
}

async function loadRequest(settings: RequestSettings, path: string | undefined): Promise<WebRequest> {
  const { address, username, password } = parseBrokerUrl(settings, SCHEMES)
  const url = new URL(settings.url)
  // Only the path can change, so the credentials never go to another server.
  if (path !== undefined) url.pathname = path
  Object.assign(url, { username: '', password: '', hash: '' })
  const login = username && {
    authorization: `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}`,
  }
  const headers = { ...login, ...Object.fromEntries(parseHeaders(settings.headers)) }
  return { url, where: url.host + url.pathname, address, headers, tls: await loadTls(settings) }
}

export function refusal({ where }: WebRequest, status = 0): Failure {
  const message = `${where} answered ${status}.`
  if (status === 401 || status === 403) return new Failure('auth', message, 'Check the connection’s headers or login.')
  if (status === 404) return new Failure('not-found', message, 'Check the path.')
  if (status >= 500 || status === 429) return new Failure('unreachable', message, 'Try again later.')
  const isRedirect = status >= 300 && status < 400
  return new Failure(
    'broker',
    message,
    isRedirect ? 'Redirects are not followed: give the final URL.' : 'Check that this URL is the feed.',
  )
}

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
