import type { BrokerUrlSettings } from '../../../shared/providers/fields.ts'
import type { Address } from './broker-url.ts'
import { invalid } from './failures.ts'

interface AzureNamespace {
  readonly address: Address
  readonly keyName: string
  readonly key: string
}

/** Reads the connection string of an Event Hubs or Service Bus namespace. No error repeats any of it. */
export function parseConnectionString(
  text: string,
  ports: { readonly plain: number; readonly secure: number },
): AzureNamespace {
  const parts = new Map(
    text.split(';').map((part) => {
      const [name = '', ...value] = part.split('=')
      return [name.trim().toLowerCase(), value.join('=').trim()]
    }),
  )
  const endpoint = URL.parse(parts.get('endpoint') ?? '')
  const keyName = parts.get('sharedaccesskeyname')
  const key = parts.get('sharedaccesskey')
  if (!endpoint?.hostname || !keyName || !key) {
    throw invalid(
      'The connection string needs an Endpoint, a SharedAccessKeyName and a SharedAccessKey.',
      'Copy it whole from a shared access policy in the Azure portal.',
    )
  }
  const secure = parts.get('usedevelopmentemulator')?.toLowerCase() !== 'true'
  // Only an emulator's or a tunnel's endpoint names a port.
  const port = Number(endpoint.port || (secure ? ports.secure : ports.plain))
  return { address: { host: endpoint.hostname, port, secure }, keyName, key }
}

/** The settings of a connection that has no connection string. */
export function requireUrl(settings: Partial<BrokerUrlSettings>): BrokerUrlSettings {
  if (!settings.url) throw invalid('The connection names no broker.', 'Give it a URL or a connection string.')
  return { ...settings, url: settings.url }
}
