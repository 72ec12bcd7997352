import { NodeHttpHandler } from '@smithy/node-http-handler'
import type { AwsSettings } from '../../../../shared/providers/aws.ts'
import { invalid } from '../failures.ts'
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS } from '../time.ts'
import { loadTls, type TlsOptions } from '../tls.ts'
import { type Agents, createAgents, proxyUrl } from './agents.ts'
import { isAwsHost } from './arn.ts'
import { AwsService, type ClientConfig, type ClientFactory, type SdkClient } from './service.ts'

/** Emulators accept any region, and the SDK insists on one. */
const EMULATOR_REGION = 'us-east-1'

async function credentialSource(settings: AwsSettings): Promise<() => ClientConfig['credentials']> {
  const { accessKeyId, secretAccessKey, sessionToken, profile } = settings
  if (accessKeyId && secretAccessKey) return () => ({ accessKeyId, secretAccessKey, sessionToken })
  // Falling back on the environment here could sign in to an account that the user did not mean.
  if (accessKeyId || secretAccessKey) {
    throw invalid('An access key needs both its ID and its secret.', 'Fill in both, or clear both to use a profile.')
  }
  const { fromNodeProviderChain } = await import('@aws-sdk/credential-providers')
  return () => fromNodeProviderChain({ profile, ignoreCache: true })
}

/** One identity and one pool of sockets, from which each AWS service is reached. */
export class AwsAccount {
  readonly settings: AwsSettings
  readonly tls: TlsOptions
  readonly agents: Agents
  readonly #credentials: () => ClientConfig['credentials']
  readonly #handler: NodeHttpHandler

  static async open(settings: AwsSettings): Promise<AwsAccount> {
    return new AwsAccount(settings, await loadTls(settings), await credentialSource(settings))
  }

  private constructor(settings: AwsSettings, tls: TlsOptions, credentials: () => ClientConfig['credentials']) {
    this.settings = settings
    this.tls = tls
    this.agents = createAgents(proxyUrl(settings), tls)
    this.#credentials = credentials
    this.#handler = new NodeHttpHandler({
      ...this.agents,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: ANSWER_TIMEOUT_MS,
      throwOnRequestTimeout: true,
    })
  }

  /**
   * `named` is the region inside a queue URL or an ARN. It must agree with the configured region, if there is one.
   * `beside` is the service that this one supports: beside an emulator, no call may go to AWS itself.
   */
  async service<Client extends SdkClient>(
    create: ClientFactory<Client>,
    { named, beside }: { readonly named?: string; readonly beside?: AwsService<SdkClient> } = {},
  ): Promise<AwsService<Client>> {
    const { profile, accessKeyId } = this.settings
    const base = { profile, requestHandler: this.#handler }
    const { config } = create({ ...base, region: this.settings.region, credentials: this.#credentials() })
    const own = beside?.emulated === false ? undefined : this.settings.endpoint
    const endpoint =
      own ?? (await config.serviceConfiguredEndpoint?.()) ?? (beside?.emulated ? beside.url.href : undefined)
    const configured = beside?.region ?? (await config.region().catch(() => undefined))
    if (configured && named && configured !== named) {
      throw invalid(
        `The connection's region is ${configured}, but the destination is in ${named}.`,
        `Set the region to ${named}, or name a destination in ${configured}.`,
      )
    }
    const region = configured ?? named ?? (endpoint && EMULATOR_REGION)
    if (!region) throw invalid('No AWS region is set.', 'Give the connection a region, or set AWS_REGION.')
    const url = endpoint ? new URL(endpoint) : config.endpointProvider({ Region: region }).url
    return new AwsService({
      url,
      region,
      emulated: endpoint !== undefined && !isAwsHost(url.hostname),
      profile: accessKeyId ? undefined : (profile ?? process.env.AWS_PROFILE ?? 'default'),
      connect: () => create({ ...base, region, endpoint, credentials: this.#credentials() }),
    })
  }

  close(): void {
    this.agents.httpAgent.destroy()
    this.agents.httpsAgent.destroy()
  }
}

/** Looks a service up once for each region that destinations name. A failed look-up is tried afresh. */
export function servicesByRegion<Client extends SdkClient>(
  account: AwsAccount,
  create: ClientFactory<Client>,
  defaultRegion: string | undefined,
): (named?: string) => Promise<AwsService<Client>> {
  const services = new Map<string | undefined, AwsService<Client>>()
  return async (named = defaultRegion) => {
    const service = services.get(named) ?? (await account.service(create, { named }))
    services.set(named, service)
    return service
  }
}
