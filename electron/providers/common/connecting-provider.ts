import { isFailure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import type { Connection, Ctx, Provider, ProviderHost } from '../contract.ts'
import type { Address } from './broker-url.ts'
import { NO_DESTINATION, type NotTested, networkSteps, runSteps, type Step } from './test-steps.ts'
import type { TlsOptions } from './tls.ts'

interface Server {
  readonly address: Address
  readonly tls: TlsOptions
}

interface Connector<Config extends Server, Opened extends Connection> {
  readonly shapes?: Provider['shapes']
  load(settings: Settings): Promise<Config>
  connect(config: Config, signal: AbortSignal, host: ProviderHost): Promise<Opened>
  /** What the test says of the login. Where connecting sends nothing, this has to prove it. */
  signedIn(connection: Opened, config: Config, signal: AbortSignal): string | Promise<string>
  /** In place of the usual DNS, TCP and TLS steps. */
  network?(config: Config, signal: AbortSignal): readonly Step[]
  afterwards(config: Config, signal: AbortSignal): readonly Step[]
}

/** A test starts no tap, so it has nothing to record. */
const NO_RESOURCES: ProviderHost = { trackResource: () => () => undefined }

async function tryOpening(connection: Connection, destination: string, ctx: Ctx): Promise<string | NotTested> {
  try {
    const { kind, name } = await connection.open(destination, {}, ctx)
    return `The ${kind} "${name}" can be opened.`
  } catch (error) {
    if (isFailure(error, 'needs-consent')) return { notTested: error.message }
    throw error
  }
}

/** A provider whose test is to connect and to open the destination. */
export function connectingProvider<Config extends Server, Opened extends Connection>({
  shapes,
  load,
  connect,
  signedIn,
  network,
  afterwards,
}: Connector<Config, Opened>): Provider {
  return {
    shapes,
    connect: async (settings, host, { signal }) => connect(await load(settings), signal, host),
    test: (settings, destination, ctx) =>
      runSteps(async (defer) => {
        const { signal } = ctx
        const config = await load(settings)
        let connection: Opened | undefined
        defer(() => connection?.close())
        return [
          ...(network?.(config, signal) ?? networkSteps(config.address, config.tls, signal)),
          {
            name: 'Sign-in',
            async run() {
              connection = await connect(config, signal, NO_RESOURCES)
              return signedIn(connection, config, signal)
            },
          },
          {
            name: 'Destination',
            independent: true,
            run: async () => (destination && connection ? tryOpening(connection, destination, ctx) : NO_DESTINATION),
          },
          ...afterwards(config, signal),
        ]
      }, ctx.signal),
  }
}
