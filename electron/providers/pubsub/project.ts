import type { Settings } from '../../../shared/providers/manifest.ts'
import { pubSubSchema } from '../../../shared/providers/pubsub.ts'
import { type Address, addressOf, HTTP_SCHEMES } from '../common/broker-url.ts'
import { GrpcApi, type Headers } from '../common/grpc.ts'
import { loadTls, type TlsOptions } from '../common/tls.ts'
import { PROTO, type Subscription } from './protocol.ts'

const GOOGLE = 'https://pubsub.googleapis.com'
const TOPIC_PREFIX = 'topic:'

type PubSubSettings = ReturnType<typeof pubSubSchema.parse>

/** One Google Cloud project, and the names within it. */
export class Project {
  readonly path: string
  readonly address: Address
  readonly tls: TlsOptions
  readonly batchSize: number
  readonly #api: GrpcApi
  readonly #headers: () => Promise<Headers>

  static async open(given: Settings): Promise<Project> {
    const settings = pubSubSchema.parse(given)
    const emulator = process.env.PUBSUB_EMULATOR_HOST
    const address = addressOf(new URL(settings.endpoint || (emulator ? `http://${emulator}` : GOOGLE)), HTTP_SCHEMES)
    const { accessToken } = settings
    const typedIn = async (): Promise<Headers> => (accessToken ? { authorization: `Bearer ${accessToken}` } : {})
    const headers =
      address.secure && !accessToken
        ? (await import('./sign-in.ts')).googleSignIn(settings.credentialsFile, settings.projectId)
        : typedIn
    return new Project(settings, address, await loadTls(settings), headers)
  }

  private constructor(settings: PubSubSettings, address: Address, tls: TlsOptions, headers: () => Promise<Headers>) {
    this.path = `projects/${settings.projectId}`
    this.address = address
    this.tls = tls
    this.batchSize = settings.batchSize ?? 100
    this.#api = new GrpcApi(PROTO, address, tls)
    this.#headers = headers
  }

  async call<Response>(method: string, request: object, signal?: AbortSignal): Promise<Response> {
    return this.#api.call(method, request, await this.#headers(), signal)
  }

  async listAll<Item>(method: string, parent: string, signal: AbortSignal): Promise<Item[]> {
    const items: Item[] = []
    let pageToken = ''
    do {
      const page: { items: Item[]; nextPageToken: string } = await this.call(
        method,
        { parent, pageSize: 1000, pageToken },
        signal,
      )
      items.push(...page.items)
      pageToken = page.nextPageToken
    } while (pageToken)
    return items
  }

  subscription(name: string, signal: AbortSignal): Promise<Subscription> {
    return this.call('Subscriber.GetSubscription', { name }, signal)
  }

  subscribersOf(topic: string, signal: AbortSignal): Promise<string[]> {
    return this.listAll('Publisher.ListTopicSubscriptions', topic, signal)
  }

  pathOf(name: string): string {
    if (name.startsWith('projects/')) return name
    return name.startsWith(TOPIC_PREFIX)
      ? `${this.path}/topics/${name.slice(TOPIC_PREFIX.length)}`
      : `${this.path}/subscriptions/${name}`
  }

  /** Short within this project, and the full path outside it. */
  nameOf(path: string): string {
    return path.replace(`${this.path}/topics/`, TOPIC_PREFIX).replace(`${this.path}/subscriptions/`, '')
  }

  close(): void {
    this.#api.close()
  }
}
