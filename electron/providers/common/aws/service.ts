import type { fromNodeProviderChain } from '@aws-sdk/credential-providers'
import type { NodeHttpHandler } from '@smithy/node-http-handler'
import { awsFailure, type CallContext } from './errors.ts'

export interface ClientConfig {
  readonly region?: string
  readonly profile?: string
  readonly endpoint?: string
  readonly requestHandler: NodeHttpHandler
  readonly credentials:
    | { readonly accessKeyId: string; readonly secretAccessKey: string; readonly sessionToken?: string }
    | ReturnType<typeof fromNodeProviderChain>
}

/** What every SDK client resolves from the AWS CLI's environment and profiles. */
export interface SdkClient {
  readonly config: {
    region(): Promise<string>
    serviceConfiguredEndpoint?(): Promise<string | undefined>
    endpointProvider(parameters: { Region: string }): { url: URL }
  }
}

export type ClientFactory<Client> = (config: ClientConfig) => Client

interface ServiceOptions<Client> {
  readonly url: URL
  readonly region: string
  readonly emulated: boolean
  readonly profile: string | undefined
  connect(): Client
}

/** One AWS service in one region. Every call fails with a `Failure`. */
export class AwsService<Client extends SdkClient> {
  readonly url: URL
  readonly region: string
  /** The endpoint is not one of AWS's own hosts. */
  readonly emulated: boolean
  readonly #options: ServiceOptions<Client>
  #client: Client | undefined

  constructor(options: ServiceOptions<Client>) {
    this.url = options.url
    this.region = options.region
    this.emulated = options.emulated
    this.#options = options
  }

  context(action: string): CallContext {
    return { action, host: this.url.host, region: this.region, profile: this.#options.profile }
  }

  async call<T>(action: string, request: (client: Client) => Promise<T>): Promise<T> {
    this.#client ??= this.#options.connect()
    try {
      return await request(this.#client)
    } catch (error) {
      if (error instanceof Error && error.name === 'AbortError') throw error
      const failure = awsFailure(error, this.context(action))
      // A client remembers its credentials, so the next call needs a new one to see a renewed login.
      if (failure.code === 'auth') this.#client = undefined
      throw failure
    }
  }
}
