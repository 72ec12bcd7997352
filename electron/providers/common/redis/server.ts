import type { RedisServerSettings } from '../../../../shared/providers/redis.ts'
import { type Address, type Login, parseBrokerUrl, type Schemes } from '../broker-url.ts'
import { invalid } from '../failures.ts'
import { loadTls, type TlsOptions } from '../tls.ts'

const PLAIN = { port: 6379, secure: false }
const SECURE = { port: 6379, secure: true }
const SCHEMES: Schemes = { redis: PLAIN, rediss: SECURE, 'redis-keys': PLAIN, bullmq: PLAIN, bullmqs: SECURE }

export interface RedisServer extends Login {
  readonly address: Address
  readonly database: number
  readonly tls: TlsOptions
  readonly query: URLSearchParams
}

export async function loadServer(settings: RedisServerSettings): Promise<RedisServer> {
  const { path, ...rest } = parseBrokerUrl(settings, SCHEMES)
  if (!/^\d*$/.test(path)) throw invalid(`"${path}" is not a database number.`, 'End the URL with /0, or with nothing.')
  return {
    ...rest,
    database: settings.database ?? Number(path),
    tls: await loadTls(settings),
  }
}
