import { type API, apiVersionsV1, Connection, ResponseError } from '@platformatic/kafka'
import { Failure } from '../../../shared/model/errors.ts'
import { type Address, addressText } from '../common/broker-url.ts'
import { linkLost } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS } from '../common/time.ts'
import type { Config } from './config.ts'
import { kafkaFailure } from './errors.ts'

const CLIENT_ID = 'queuelens'

type Call<Request extends unknown[], Response> = Pick<API<Request, Response>, 'key' | 'version' | 'async'>

/** The client throws for an error in any part of an answer. This request gives the answer, with those errors in it. */
export function inPart<Request extends unknown[], Response>(api: API<Request, Response>): Call<Request, Response> {
  const answerIn = (error: unknown): Response => {
    if (error instanceof ResponseError) return error.response
    throw error
  }
  return { key: api.key, version: api.version, async: (...request) => api.async(...request).catch(answerIn) }
}

/** One socket to one broker. The client's consumer always joins a group, so only its protocol layer is used. */
export class Link {
  failure: Failure | undefined
  readonly #where: string
  readonly #connection: Connection
  #versions: readonly { apiKey: number; minVersion: number; maxVersion: number }[] = []

  static async open(config: Config, address: Address): Promise<Link> {
    const link = new Link(config, address)
    try {
      await link.#connection.connect(address.host, address.port)
      link.#versions = (await apiVersionsV1.api.async(link.#connection, CLIENT_ID, '1')).apiKeys
      return link
    } catch (error) {
      await link.close()
      throw kafkaFailure(error, link.#where)
    }
  }

  private constructor({ tls, sasl }: Config, address: Address) {
    this.#where = addressText(address)
    this.#connection = new Connection(CLIENT_ID, {
      tls: address.secure ? tls : undefined,
      sasl,
      connectTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: ANSWER_TIMEOUT_MS,
    })
    const lose = (): void => {
      this.failure ??= linkLost(this.#where)
    }
    this.#connection.on('error', lose).on('close', lose)
  }

  /** Uses the first of these versions that the broker speaks. */
  async call<Request extends unknown[], Response>(
    versions: readonly Call<Request, Response>[],
    ...request: Request
  ): Promise<Response> {
    const api = versions.find(({ key, version }) =>
      this.#versions.some(
        (range) => range.apiKey === key && range.minVersion <= version && version <= range.maxVersion,
      ),
    )
    if (!api) {
      throw new Failure('unsupported', `${this.#where} does not offer this request.`, 'Use Kafka 1.0 or newer.')
    }
    try {
      return await api.async(this.#connection, ...request)
    } catch (error) {
      throw kafkaFailure(error, this.#where)
    }
  }

  /** Also ends the requests that are waiting. */
  async close(): Promise<void> {
    await this.#connection.close()
    this.#connection.socket?.destroy()
  }
}
