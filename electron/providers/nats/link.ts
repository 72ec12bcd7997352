import { type JetStreamManager, jetstreamManager } from '@nats-io/jetstream'
import { connect, type NatsConnection } from '@nats-io/transport-node'
import { addressText } from '../common/broker-url.ts'
import { Lifetime } from '../common/lifetime.ts'
import { linkLost } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS } from '../common/time.ts'
import type { Config } from './config.ts'
import { natsFailure } from './errors.ts'

/** One connection to one server. */
export class Link {
  readonly client: NatsConnection
  readonly jetStream: JetStreamManager
  readonly life: Lifetime
  readonly apiPrefix: string
  readonly where: string
  readonly #errorListeners = new Set<(error: Error) => void>()

  static async open({ address, tls, login, domain }: Config): Promise<Link> {
    const where = addressText(address)
    try {
      const client = await connect({
        servers: where,
        name: 'queuelens',
        ...login,
        tls: address.secure ? (tls as object) : undefined,
        reconnect: false,
        ignoreClusterUpdates: true,
        noAsyncTraces: true,
        timeout: CONNECT_TIMEOUT_MS,
      })
      const jetStream = await jetstreamManager(client, { checkAPI: false, domain, timeout: ANSWER_TIMEOUT_MS })
      return new Link(client, jetStream, where, domain)
    } catch (error) {
      throw natsFailure(error, where)
    }
  }

  private constructor(client: NatsConnection, jetStream: JetStreamManager, where: string, domain: string | undefined) {
    this.client = client
    this.jetStream = jetStream
    this.where = where
    this.apiPrefix = domain ? `$JS.${domain}.API` : '$JS.API'
    this.life = new Lifetime(where)
    void client.closed().then(() => this.life.end(linkLost(where)))
    void this.#relayErrors()
  }

  /** For errors that leave the connection open. Returns the function that stops listening. */
  onServerError(listener: (error: Error) => void): () => void {
    this.#errorListeners.add(listener)
    return () => this.#errorListeners.delete(listener)
  }

  async #relayErrors(): Promise<void> {
    for await (const status of this.client.status()) {
      if (status.type === 'error') for (const listener of this.#errorListeners) listener(status.error)
    }
  }

  /** Fails with a `Failure`, and at once when the connection drops. */
  async ask<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await this.life.answer(request())
    } catch (error) {
      throw natsFailure(error, this.where)
    }
  }

  /** Resolves once the server has dealt with all that was written before. */
  flush(): Promise<void> {
    return this.ask(() => this.client.flush())
  }
}
