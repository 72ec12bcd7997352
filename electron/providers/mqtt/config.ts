import type { Settings } from '../../../shared/providers/manifest.ts'
import { mqttSchema } from '../../../shared/providers/mqtt.ts'
import { type Address, type Login, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { mqtt: { port: 1883, secure: false }, mqtts: { port: 8883, secure: true } }

export type Qos = 0 | 1 | 2

export interface Config extends Login {
  readonly address: Address
  readonly tls: TlsOptions
  /** Absent until the broker has said which it speaks. */
  readonly version?: '5' | '3.1.1'
  readonly qos: Qos
  readonly clientIdPrefix: string
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = mqttSchema.parse(given)
  const { address, username, password } = parseBrokerUrl(settings, SCHEMES)
  return {
    address,
    username,
    password,
    tls: await loadTls(settings),
    version: settings.version,
    qos: (settings.qos ?? 1) as Qos,
    clientIdPrefix: settings.clientId || 'queuelens',
  }
}
