import { validateHeaderName, validateHeaderValue } from 'node:http'
import { Failure } from '../../../shared/model/errors.ts'
import type { RequestSettings } from '../../../shared/providers/web-feeds.ts'
import { type Address, HTTP_SCHEMES, parseBrokerUrl, type Schemes } from './broker-url.ts'
import { invalid } from './failures.ts'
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

export async function loadRequest(settings: RequestSettings, path: string | undefined): Promise<WebRequest> {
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
