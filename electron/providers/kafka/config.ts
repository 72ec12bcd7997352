import { kafkaSchema, SASL_MECHANISMS } from '../../../shared/providers/kafka.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { AdminApi } from '../common/admin-api.ts'
import { parseConnectionString, requireUrl } from '../common/azure.ts'
import { type Address, addressOf, type BrokerUrl, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { invalid } from '../common/failures.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { kafka: { port: 9092, secure: false }, kafkas: { port: 9093, secure: true } }

type Mechanism = (typeof SASL_MECHANISMS)[number]

export interface Config {
  readonly address: Address
  /** Tried in turn when `address` cannot be reached. */
  readonly moreAddresses: readonly Address[]
  readonly sasl?: { readonly mechanism: Mechanism; readonly username: string; readonly password: string }
  readonly tls: TlsOptions
  readonly committedOnly: boolean
  readonly registry?: AdminApi
}

function eventHubsUrl(connectionString: string): BrokerUrl {
  const { address } = parseConnectionString(connectionString, { plain: 9092, secure: 9093 })
  return { address, username: '$ConnectionString', password: connectionString, path: '', query: new URLSearchParams() }
}

function mechanismNamed(name: string): Mechanism {
  const mechanism = SASL_MECHANISMS.find((known) => known === name.toUpperCase())
  if (!mechanism) throw invalid(`There is no SASL mechanism "${name}".`, `Use ${SASL_MECHANISMS.join(', ')}.`)
  return mechanism
}

function parseAddresses(list: string, secure: boolean): Address[] {
  return (list.match(/[^\s,]+/g) ?? []).map((entry) => {
    const url = URL.parse(`${secure ? 'kafkas' : 'kafka'}://${entry}`)
    if (!url?.hostname) throw invalid('A bootstrap broker is not valid.', 'Give host:port pairs, separated by commas.')
    return addressOf(url, SCHEMES)
  })
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = kafkaSchema.parse(given)
  const { connectionString } = settings
  const { address, username, password, query } = connectionString
    ? eventHubsUrl(connectionString)
    : parseBrokerUrl(requireUrl(settings), SCHEMES)
  const mechanism = connectionString ? 'PLAIN' : mechanismNamed(settings.mechanism ?? query.get('mechanism') ?? 'PLAIN')
  const registryUrl = settings.registryUrl || query.get('registry')
  const tls = await loadTls(settings)
  return {
    address,
    moreAddresses: parseAddresses(settings.moreBrokers ?? '', address.secure),
    sasl: username ? { mechanism, username, password: password ?? '' } : undefined,
    tls,
    committedOnly: !settings.readUncommitted,
    // The registry is another service, so it is not given the broker's login.
    registry: registryUrl ? new AdminApi('the Schema Registry', registryUrl, {}, tls) : undefined,
  }
}
