import type { Settings } from '../../../shared/providers/manifest.ts'
import { type RabbitMqSettings, rabbitMqSchema } from '../../../shared/providers/rabbitmq.ts'
import { type Address, addressText, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { amqp: { port: 5672, secure: false }, amqps: { port: 5671, secure: true } }
const DEFAULT_PREFETCH = 1000

export interface Config {
  readonly address: Address
  /** The host and port, safe to show. */
  readonly where: string
  readonly username: string
  readonly password: string
  readonly vhost: string
  readonly tls: TlsOptions
  readonly prefetch: number
  readonly management?: { readonly url: string; readonly guessed: boolean }
  readonly settings: RabbitMqSettings
}

/**
 * The same host, and no weaker than the AMQP link. Beside an unusual AMQP port,
 * the standard management port may well belong to another broker, so nothing is guessed there.
 */
function guessManagementUrl({ host, port, secure }: Address): string | undefined {
  if (port !== (secure ? SCHEMES.amqps : SCHEMES.amqp)?.port) return undefined
  return `${secure ? 'https' : 'http'}://${addressText({ host, port: port + 10_000, secure })}`
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = rabbitMqSchema.parse(given)
  const { address, username, password, path, query } = parseBrokerUrl(settings, SCHEMES)
  const named = settings.managementUrl || query.get('management')
  const managementUrl = named || guessManagementUrl(address)
  return {
    address,
    where: addressText(address),
    username: username ?? 'guest',
    password: password ?? (username ? '' : 'guest'),
    vhost: settings.vhost || path || '/',
    tls: await loadTls(settings),
    prefetch: settings.prefetch ?? DEFAULT_PREFETCH,
    management: managementUrl ? { url: managementUrl, guessed: !named } : undefined,
    settings,
  }
}
