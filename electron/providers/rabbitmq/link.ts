import { type Channel, type ChannelModel, type ConfirmChannel, connect } from 'amqplib'
import type { Failure } from '../../../shared/model/errors.ts'
import { linkLost, noAnswer } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS, withDeadline } from '../common/time.ts'
import { destroySocket, frameMax, keepPropertyBytes } from './amqplib-internals.ts'
import type { Config } from './config.ts'
import { channelFailure, connectFailure } from './errors.ts'

const HEARTBEAT_SECONDS = 30
const CLOSE_TIMEOUT_MS = 3_000

/** A channel that knows why it closed, and whose calls fail with a `Failure`. */
export class WatchedChannel<Kind extends Channel = Channel> {
  readonly raw: Kind
  /** Set once the channel has closed. */
  failure: Failure | undefined
  readonly #link: Link

  constructor(raw: Kind, link: Link) {
    this.raw = raw
    this.#link = link
    raw.on('error', (error) => {
      this.failure ??= channelFailure(error, link.where)
    })
    // Ahead of amqplib's own listener, which fails the unconfirmed publishes.
    raw.prependListener('close', () => {
      this.failure ??= link.failure ?? linkLost(link.where)
    })
  }

  onClose(listener: (failure: Failure) => void): void {
    // A connection gives its own reason only after it has closed its channels.
    this.raw.on('close', () => queueMicrotask(() => listener(this.#link.failure ?? (this.failure as Failure))))
  }

  async call<T>(request: (channel: Kind) => Promise<T>): Promise<T> {
    try {
      return await withDeadline(request(this.raw), ANSWER_TIMEOUT_MS, () => noAnswer(this.#link.where))
    } catch (error) {
      throw this.failure ?? channelFailure(error, this.#link.where)
    }
  }

  async close(): Promise<void> {
    if (!this.failure) await this.call((channel) => channel.close()).catch(() => undefined)
  }
}

/** One AMQP connection. It never reconnects. */
export class Link {
  readonly where: string
  /** Set once the connection has closed. */
  failure: Failure | undefined
  /** The broker's reason, while a resource alarm stops it reading from this connection. */
  blocked: string | undefined
  readonly #model: ChannelModel

  static async open(config: Config, purpose: string, signal: AbortSignal): Promise<Link> {
    const { address, username, password, vhost, tls } = config
    // The caller's signal may end the attempt, but not the connection that comes of it.
    const attempt = new AbortController()
    const abandon = (): void => attempt.abort()
    signal.throwIfAborted()
    signal.addEventListener('abort', abandon)
    try {
      const model = await connect(
        {
          protocol: address.secure ? 'amqps' : 'amqp',
          hostname: address.host,
          port: address.port,
          username,
          password,
          vhost: encodeURIComponent(vhost),
          heartbeat: HEARTBEAT_SECONDS,
        },
        {
          ...tls,
          // Node's socket takes it, though amqplib's types leave it out.
          ...{ signal: attempt.signal },
          noDelay: true,
          timeout: CONNECT_TIMEOUT_MS,
          clientProperties: { connection_name: `Queuelens (${purpose})` },
        },
      )
      return new Link(model, config.where)
    } catch (error) {
      signal.throwIfAborted()
      throw connectFailure(error, config)
    } finally {
      signal.removeEventListener('abort', abandon)
    }
  }

  private constructor(model: ChannelModel, where: string) {
    this.#model = model
    this.where = where
    keepPropertyBytes(model)
    const closed = (error: unknown): void => {
      this.failure ??= channelFailure(error, where)
    }
    model.on('error', closed).on('close', closed)
    model.on('blocked', (reason) => {
      this.blocked = reason
    })
    model.on('unblocked', () => {
      this.blocked = undefined
    })
  }

  get version(): string {
    return this.#model.connection.serverProperties.version
  }

  get frameMax(): number {
    return frameMax(this.#model)
  }

  channel(): Promise<WatchedChannel> {
    return this.#watch(() => this.#model.createChannel())
  }

  confirmChannel(): Promise<WatchedChannel<ConfirmChannel>> {
    return this.#watch(() => this.#model.createConfirmChannel())
  }

  /** A refusal closes the channel, so each such question gets a channel that holds nothing. */
  async ask<T>(request: (channel: Channel) => Promise<T>): Promise<T> {
    const channel = await this.channel()
    try {
      return await channel.call(request)
    } finally {
      await channel.close()
    }
  }

  async close(): Promise<void> {
    if (!this.failure) {
      await withDeadline(this.#model.close(), CLOSE_TIMEOUT_MS, () => noAnswer(this.where)).catch(() => undefined)
    }
    destroySocket(this.#model)
  }

  async #watch<Kind extends Channel>(create: () => Promise<Kind>): Promise<WatchedChannel<Kind>> {
    try {
      return new WatchedChannel(await withDeadline(create(), ANSWER_TIMEOUT_MS, () => noAnswer(this.where)), this)
    } catch (error) {
      throw this.failure ?? channelFailure(error, this.where)
    }
  }
}
