import { unescape as percentDecode } from 'node:querystring'
import type { BrokerUrlSettings } from '../../../shared/providers/fields.ts'

export interface Address {
  readonly host: string
  readonly port: number
  readonly secure: boolean
}

export interface Login {
  readonly username?: string
  readonly password?: string
}

export interface BrokerUrl extends Login {
  readonly address: Address
  /** Decoded, without its leading slash. */
  readonly path: string
  readonly query: URLSearchParams
}

/** Each scheme's standard port, and whether it means TLS. */
export type Schemes = Readonly<Record<string, { readonly port: number; readonly secure: boolean }>>

export const HTTP_SCHEMES: Schemes = { http: { port: 80, secure: false }, https: { port: 443, secure: true } }

export function addressOf(url: URL, schemes: Schemes): Address {
  const scheme = schemes[url.protocol.slice(0, -1)]
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || scheme?.port),
    secure: scheme?.secure ?? false,
  }
}

export function loginOf(url: URL): Login {
  return { username: percentDecode(url.username) || undefined, password: percentDecode(url.password) || undefined }
}

export function parseBrokerUrl(settings: BrokerUrlSettings, schemes: Schemes): BrokerUrl {
  const url = new URL(settings.url)
  const login = loginOf(url)
  return {
    address: addressOf(url, schemes),
    username: settings.username || login.username,
    password: settings.password || login.password,
    path: percentDecode(url.pathname.slice(1)),
    query: url.searchParams,
  }
}

/** Safe to show: it never holds a login. */
export function addressText({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`
}
