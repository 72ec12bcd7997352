import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import rhea, { type Connection, type ConnectionOptions, type EventContext } from 'rhea'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { addressText } from '../common/broker-url.ts'
import { Lifetime } from '../common/lifetime.ts'
import { linkLost, networkFailure } from '../common/network-errors.ts'
import { dial } from '../common/socket.ts'
import type { Config } from './config.ts'
import { type AmqpCondition, conditionFailure } from './errors.ts'

/** The most unsettled deliveries that one session can track. */
export const SESSION_DELIVERIES = 60_000
const IDLE_TIMEOUT_MS = 60_000

export type Product = 'rabbitmq' | 'activemq' | 'artemis' | 'qpid' | 'solace' | 'servicebus' | 'other'

/** The first that matches wins, since Artemis also calls itself ActiveMQ. */
const NAMED_PRODUCTS = ['rabbitmq', 'artemis', 'activemq', 'qpid', 'solace'] as const

/** One AMQP connection. */
export class Peer {
  readonly config: Config
  readonly connection: Connection
  readonly life: Lifetime
  readonly #socket: Socket

  /** RabbitMQ wants a virtual host in its own spelling, and says who it is only once the connection is open. */
  static async open(config: Config, signal: AbortSignal): Promise<Peer> {
    const peer = await Peer.#openAs(config, config.vhost ?? config.address.host, signal)
    if (!config.vhost || peer.product !== 'rabbitmq') return peer
    await peer.close()
    return Peer.#openAs(config, `vhost:${config.vhost.replace(/^vhost:/, '')}`, signal)
  }

  static async #openAs(config: Config, hostname: string, signal: AbortSignal): Promise<Peer> {
    const peer = new Peer(config, hostname, await dial(config.address, config.tls, signal))
    try {
      await peer.life.answer(new Promise((resolve) => peer.connection.once('connection_open', resolve)))
      // A broker that refuses the connection opens it first, and says so in a property.
      if (peer.connection.properties?.['amqp:connection-establishment-failed']) {
        await peer.life.answer(new Promise(() => undefined))
      }
      return peer
    } catch (error) {
      await peer.close()
      if (!isFailure(error, 'unreachable')) throw error
      // RabbitMQ hangs up on an unknown virtual host without saying so.
      throw new Failure(error.code, error.message, 'Check the virtual host, the port, and whether it needs amqp10s://.')
    }
  }

  private constructor(config: Config, hostname: string, socket: Socket) {
    const { address, username, password } = config
    const where = addressText(address)
    this.config = config
    this.life = new Lifetime(where)
    this.#socket = socket
    const connect = (_port: number, _host: string, _options: unknown, connected: () => void): Socket => {
      queueMicrotask(connected)
      return socket
    }
    const container = rhea.create_container({ id: `queuelens-${randomUUID()}` })
    this.connection = container.connect({
      host: address.host,
      port: address.port,
      hostname,
      // With a user and no password, rhea signs in anonymously.
      username: username ?? 'anonymous',
      password,
      reconnect: false,
      idle_time_out: IDLE_TIMEOUT_MS,
      connection_details: () => ({ host: address.host, port: address.port, connect }),
    } as ConnectionOptions)
    const lose = (error?: unknown): void => this.life.end(networkFailure(error, where) ?? linkLost(where))
    const refused = new Failure('auth', `${where} refused the login.`, 'Check the user, password and virtual host.')
    const notAmqp = new Failure('unreachable', `${where} does not speak AMQP 1.0.`, 'Check the port and the scheme.')
    container.on('error', lose)
    socket.on('error', lose).on('close', () => lose())
    this.connection.on('disconnected', ({ error }: EventContext) => lose(error))
    this.connection.on('protocol_error', () => this.life.end(notAmqp))
    this.connection.on('connection_close', ({ error }: EventContext) => {
      const reason = { condition: (error as AmqpCondition | undefined)?.condition, description: error?.message }
      if (!reason.condition) return lose()
      this.life.end(/unauthorized/.test(reason.condition) ? refused : conditionFailure(reason))
    })
  }

  get productName(): string {
    const { product, version } = this.connection.properties ?? {}
    return this.config.isServiceBus
      ? 'Service Bus'
      : [product ?? 'an unnamed broker', version].filter(Boolean).join(' ')
  }

  get product(): Product {
    if (this.config.isServiceBus) return 'servicebus'
    return NAMED_PRODUCTS.find((name) => this.productName.toLowerCase().includes(name)) ?? 'other'
  }

  async close(): Promise<void> {
    this.connection.close()
    await this.life.ended()
    this.#socket.destroy()
    // rhea stops its timers only when told that the socket has ended.
    this.#socket.emit('end')
  }
}
