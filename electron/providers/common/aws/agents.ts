import http from 'node:http'
import https from 'node:https'
import { HttpProxyAgent } from 'http-proxy-agent'
import { HttpsProxyAgent } from 'https-proxy-agent'
import type { AwsSettings } from '../../../../shared/providers/aws.ts'
import { invalid } from '../failures.ts'
import type { TlsOptions } from '../tls.ts'

export interface Agents {
  readonly httpAgent: http.Agent
  readonly httpsAgent: http.Agent
}

const POOL = { keepAlive: true, maxSockets: 128 }

export function proxyUrl({ proxyHost, proxyPort }: AwsSettings): URL | undefined {
  if (!proxyHost) return undefined
  const url = URL.parse(proxyHost.includes('://') ? proxyHost : `http://${proxyHost}`)
  if (!url || url.username)
    throw invalid('The proxy host is not valid.', 'Give a host name, such as proxy.example.com.')
  if (proxyPort) url.port = String(proxyPort)
  return url
}

export function createAgents(proxy: URL | undefined, tls: TlsOptions): Agents {
  if (!proxy) return { httpAgent: new http.Agent(POOL), httpsAgent: new https.Agent({ ...POOL, ...tls }) }
  // The agent's own options are for the proxy; the TLS options are for the host at the far end of its tunnel.
  const httpsAgent = new HttpsProxyAgent(proxy, POOL)
  const connect = httpsAgent.connect.bind(httpsAgent)
  httpsAgent.connect = (request, options) => connect(request, { ...options, ...tls })
  return { httpAgent: new HttpProxyAgent(proxy, POOL), httpsAgent }
}
