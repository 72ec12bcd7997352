import { readFile } from 'node:fs/promises'
import { type Authenticator, credsAuthenticator } from '@nats-io/transport-node'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { natsSchema } from '../../../shared/providers/nats.ts'
import { type Address, parseBrokerUrl, type Schemes } from '../common/broker-url.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'

const SCHEMES: Schemes = { nats: { port: 4222, secure: false }, tls: { port: 4222, secure: true } }

export interface Config {
  readonly address: Address
  readonly tls: TlsOptions
  readonly login: {
    readonly user?: string
    readonly pass?: string
    readonly token?: string
    readonly authenticator?: Authenticator
  }
  readonly domain?: string
}

async function readCredentials(path: string): Promise<Authenticator> {
  try {
    return credsAuthenticator(await readFile(path))
  } catch (error) {
    throw new Failure('auth', `The credentials file cannot be read: ${errorText(error)}`, 'Check its path.')
  }
}

export async function loadConfig(given: Settings): Promise<Config> {
  const settings = natsSchema.parse(given)
  const { address, username, password } = parseBrokerUrl(settings, SCHEMES)
  const { token, credentialsFile } = settings
  return {
    address,
    tls: await loadTls(settings),
    login: credentialsFile
      ? { authenticator: await readCredentials(credentialsFile) }
      : token
        ? { token }
        : { user: username, pass: password },
    domain: settings.domain || undefined,
  }
}
