import { activeMqSchema } from '../../../shared/providers/activemq.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { type Address, addressText, type Login, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { Jolokia } from '../common/jolokia.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { stomp: { port: 61_613, secure: false }, 'stomp+ssl': { port: 61_614, secure: true } }
const DEFAULT_PREFETCH = 500

export interface Config {
  readonly address: Address
  /** The host and port, safe to show. */
  readonly where: string
  readonly login: Login
  readonly tls: TlsOptions
  readonly prefetch: number
  readonly jolokia: Jolokia | undefined
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = activeMqSchema.parse(given)
  const { address, username, password, query } = parseBrokerUrl(settings, SCHEMES)
  const login = { username, password }
  const tls = await loadTls(settings)
  const jolokiaUrl = settings.jolokiaUrl || query.get('jolokia')
  return {
    address,
    where: addressText(address),
    login,
    tls,
    prefetch: settings.prefetch ?? DEFAULT_PREFETCH,
    jolokia: jolokiaUrl ? new Jolokia(jolokiaUrl, login, tls) : undefined,
  }
}
