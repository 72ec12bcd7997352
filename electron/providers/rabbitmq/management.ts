import { Failure } from '../../../shared/model/errors.ts'
import { AdminApi } from '../common/admin-api.ts'
import type { Config } from './config.ts'

export type Arguments = Readonly<Record<string, unknown>>

export interface QueueInfo {
  readonly name: string
  readonly type?: string
  readonly durable?: boolean
  readonly auto_delete?: boolean
  readonly exclusive?: boolean
  readonly arguments?: Arguments
  readonly policy?: string | null
  readonly effective_policy_definition?: Arguments
  readonly delivery_limit?: number | string
  readonly messages_ready?: number
  readonly messages_unacknowledged?: number
  readonly consumers?: number
  readonly consumer_details?: readonly ConsumerInfo[]
}

interface ConsumerInfo {
  readonly consumer_tag: string
  readonly prefetch_count: number
  readonly ack_required: boolean
  readonly active?: boolean
  readonly channel_details?: { readonly connection_name?: string; readonly user?: string }
}

export interface ExchangeInfo {
  readonly name: string
  readonly type: string
  readonly durable?: boolean
  readonly auto_delete?: boolean
  readonly internal?: boolean
  readonly arguments?: Arguments
  readonly policy?: string | null
}

export interface BindingInfo {
  readonly source: string
  readonly destination: string
  readonly destination_type: 'queue' | 'exchange'
  readonly routing_key: string
  readonly arguments?: Arguments
}

export interface PolicyInfo {
  readonly name: string
  readonly definition: Arguments
}

const PAGE_SIZE = 500
/** A guessed port may be silently firewalled, and must not slow every action. */
const GUESS_TIMEOUT_MS = 2_000
const GUESS_RETRY_MS = 60_000
const LIST_COLUMNS =
  'name,type,exclusive,arguments,effective_policy_definition,messages_ready,messages_unacknowledged,consumers'

function unavailable(cause: string): Failure {
  return new Failure(
    'forbidden',
    `RabbitMQ lists and describes queues only through its management API. ${cause}`,
    "Open a queue by name, or set the management URL (in a broker's URL: ?management=http://HOST:15672).",
  )
}

/** The management API, for one virtual host. Where it cannot be used, every read fails with `forbidden`. */
export class Management {
  readonly #api: AdminApi | undefined
  readonly #vhost: string
  #unprovenGuess: boolean
  #lastMiss: { readonly at: number; readonly failure: Failure } | undefined

  constructor({ management, username, password, tls, vhost }: Config) {
    this.#api = management && new AdminApi('the management API', management.url, { username, password }, tls)
    this.#unprovenGuess = management?.guessed ?? false
    this.#vhost = encodeURIComponent(vhost)
  }

  /** Settings and policies as they are now; the answer with statistics has them only after a few seconds. */
  queue(name: string, signal: AbortSignal): Promise<QueueInfo> {
    return this.#get(`${this.#path('queues', name)}?disable_stats=true`, signal)
  }

  queueActivity(name: string, signal: AbortSignal): Promise<QueueInfo> {
    return this.#get(this.#path('queues', name), signal)
  }

  async queues(signal: AbortSignal): Promise<QueueInfo[]> {
    const queues: QueueInfo[] = []
    for (let page = 1; ; page++) {
      const query = `page=${page}&page_size=${PAGE_SIZE}&sort=name&columns=${LIST_COLUMNS}`
      const answer = await this.#get<{ items: QueueInfo[]; page_count: number }>(
        `${this.#path('queues')}?${query}`,
        signal,
      )
      queues.push(...answer.items)
      if (page >= answer.page_count) return queues
    }
  }

  exchanges(signal: AbortSignal): Promise<ExchangeInfo[]> {
    return this.#get(`${this.#path('exchanges')}?disable_stats=true`, signal)
  }

  bindings(signal: AbortSignal): Promise<BindingInfo[]> {
    return this.#get(this.#path('bindings'), signal)
  }

  policies(signal: AbortSignal): Promise<PolicyInfo[]> {
    return this.#get(this.#path('policies'), signal)
  }

  async createShovel(name: string, value: Arguments, signal: AbortSignal): Promise<void> {
    const api = await this.#reach(signal)
    await api.request(this.#path('parameters/shovel', name), { method: 'PUT', body: { value }, signal })
  }

  #path(kind: string, name?: string): string {
    return `/api/${kind}/${this.#vhost}${name === undefined ? '' : `/${encodeURIComponent(name)}`}`
  }

  async #reach(signal: AbortSignal): Promise<AdminApi> {
    if (!this.#api) throw unavailable('This connection has no management URL.')
    if (!this.#unprovenGuess) return this.#api
    if (this.#lastMiss && Date.now() - this.#lastMiss.at < GUESS_RETRY_MS) throw this.#lastMiss.failure
    try {
      await this.#api.request('/api/whoami', { signal, timeoutMs: GUESS_TIMEOUT_MS })
      this.#unprovenGuess = false
      return this.#api
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      this.#lastMiss = { at: Date.now(), failure: unavailable(error.message) }
      throw this.#lastMiss.failure
    }
  }

  async #get<T>(path: string, signal: AbortSignal): Promise<T> {
    const api = await this.#reach(signal)
    try {
      return await api.request<T>(path, { signal })
    } catch (error) {
      throw error instanceof Failure ? unavailable(error.message) : error
    }
  }
}
