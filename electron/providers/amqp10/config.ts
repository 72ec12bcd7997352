import { amqp10Schema } from '../../../shared/providers/amqp10.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { parseConnectionString, requireUrl } from '../common/azure.ts'
import { type Address, type BrokerUrl, type Login, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { Jolokia } from '../common/jolokia.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { amqp10: { port: 5672, secure: false }, amqp10s: { port: 5671, secure: true } }

export interface Config extends Login {
  readonly address: Address
  readonly tls: TlsOptions
  readonly vhost?: string
  readonly isServiceBus: boolean
  readonly jolokia?: Jolokia
  readonly deadLetterAddress?: string
  readonly credit: number
}

function serviceBusUrl(connectionString: string): BrokerUrl {
  const { address, keyName, key } = parseConnectionString(connectionString, { plain: 5672, secure: 5671 })
  return { address, username: keyName, password: key, path: '', query: new URLSearchParams() }
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = amqp10Schema.parse(given)
  const { connectionString } = settings
  const { address, username, password, path, query } = connectionString
    ? serviceBusUrl(connectionString)
    : parseBrokerUrl(requireUrl(settings), SCHEMES)
  const tls = await loadTls(settings)
  const jolokiaUrl = settings.jolokiaUrl || query.get('jolokia')
  return {
    address,
    username,
    password,
    tls,
    vhost: settings.vhost || path || undefined,
    isServiceBus: Boolean(connectionString) || /\.servicebus\.(windows|usgovcloudapi)\.net$/.test(address.host),
    jolokia: jolokiaUrl ? new Jolokia(jolokiaUrl, { username, password }, tls) : undefined,
    deadLetterAddress: settings.deadLetterAddress || undefined,
    credit: settings.credit ?? 500,
  }
}
