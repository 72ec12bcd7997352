import { readFile } from 'node:fs/promises'
import { createSecureContext } from 'node:tls'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { TlsSettings } from '../../../shared/providers/fields.ts'

export interface TlsOptions {
  readonly ca?: Buffer
  readonly cert?: Buffer
  readonly key?: Buffer
  readonly passphrase?: string
  readonly rejectUnauthorized: boolean
}

async function readPem(label: string, path: string | undefined): Promise<Buffer | undefined> {
  if (!path) return undefined
  try {
    return await readFile(path)
  } catch (error) {
    throw new Failure('tls', `The ${label} cannot be read: ${errorText(error)}`, 'Check its path in the connection.')
  }
}

export async function loadTls(settings: TlsSettings): Promise<TlsOptions> {
  const options = {
    ca: await readPem('CA certificate', settings.caFile),
    cert: await readPem('client certificate', settings.certFile),
    key: await readPem('client key', settings.keyFile),
    passphrase: settings.keyPassphrase,
    rejectUnauthorized: !settings.skipTlsVerification,
  }
  try {
    if (options.cert || options.key) createSecureContext(options)
  } catch (error) {
    throw new Failure(
      'tls',
      `The client certificate and key cannot be used: ${errorText(error)}`,
      'Check that both are PEM, that they belong together, and the passphrase.',
    )
  }
  return options
}
