import type avro from 'avsc'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { salesforceSchema } from '../../../shared/providers/salesforce.ts'
import { avroType } from '../../support/exact-avro.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { type Address, addressOf, HTTP_SCHEMES } from '../common/broker-url.ts'
import { invalid } from '../common/failures.ts'
import { GrpcApi, type Headers } from '../common/grpc.ts'
import { httpRequest } from '../common/http.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'
import { PROTO, type TopicInfo } from './protocol.ts'

const DEFAULT_ENDPOINT = 'https://api.pubsub.salesforce.com:7443'

type OrgSettings = ReturnType<typeof salesforceSchema.parse>

async function requestToken(
  { instanceUrl, clientId = '', clientSecret = '' }: OrgSettings,
  tls: TlsOptions,
): Promise<string> {
  const url = new URL('/services/oauth2/token', instanceUrl)
  const form = new URLSearchParams({
    grant_type: 'client_credentials',
    client_id: clientId,
    client_secret: clientSecret,
  })
  const headers = { 'content-type': 'application/x-www-form-urlencoded' }
  const { status, body } = await httpRequest(url, { ...tls, method: 'POST', headers }, form.toString())
  const token = (tryParseJson(body) as { access_token?: string } | null | undefined)?.access_token
  if (token) return token
  const hint = "Check the consumer key and secret, the org's My Domain URL, and that the app allows client credentials."
  throw new Failure('auth', `${url.host} refused the sign-in with status ${status}.`, hint)
}

/** One org's event bus. */
export class Org {
  readonly api: GrpcApi
  readonly address: Address
  readonly tls: TlsOptions

  readonly #settings: OrgSettings
  readonly #schemas = new Map<string, avro.Type>()
  #token: string | undefined

  static async open(given: Settings): Promise<Org> {
    const settings = salesforceSchema.parse(given)
    if (!settings.accessToken && !(settings.clientId && settings.clientSecret)) {
      throw invalid('The connection has no login.', 'Give it a consumer key and secret, or an access token.')
    }
    return new Org(settings, await loadTls(settings))
  }

  private constructor(settings: OrgSettings, tls: TlsOptions) {
    this.#settings = settings
    this.tls = tls
    this.address = addressOf(new URL(settings.endpoint || DEFAULT_ENDPOINT), HTTP_SCHEMES)
    this.api = new GrpcApi(PROTO, this.address, tls)
  }

  async headers(): Promise<Headers> {
    const { accessToken, orgId, instanceUrl } = this.#settings
    this.#token ??= accessToken || (await requestToken(this.#settings, this.tls))
    const tenantid = orgId || /^(00D\w+)!/.exec(this.#token)?.[1]
    if (!tenantid) throw invalid('The access token does not name its org.', 'Give the connection the org ID.')
    return { accesstoken: this.#token, instanceurl: new URL(instanceUrl).origin, tenantid }
  }

  /** A session times out unannounced, so a token of our own is renewed once when it is refused. */
  async call<Response>(method: string, request: object, signal?: AbortSignal): Promise<Response> {
    const isRenewable = this.#token !== undefined && !this.#settings.accessToken
    try {
      return await this.api.call(`PubSub.${method}`, request, await this.headers(), signal)
    } catch (error) {
      if (!isRenewable || !isFailure(error, 'auth')) throw error
      this.#token = undefined
      return this.call(method, request, signal)
    }
  }

  topic(topicName: string, signal: AbortSignal): Promise<TopicInfo> {
    return this.call('GetTopic', { topicName }, signal)
  }

  async schema(schemaId: string, signal: AbortSignal): Promise<avro.Type> {
    const type =
      this.#schemas.get(schemaId) ??
      avroType((await this.call<{ schemaJson: string }>('GetSchema', { schemaId }, signal)).schemaJson)
    this.#schemas.set(schemaId, type)
    return type
  }
}
