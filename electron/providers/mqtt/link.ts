import { randomBytes } from 'node:crypto'
import type { Socket } from 'node:net'
import { type IConnackPacket, MqttClient } from 'mqtt'
import { errorText, Failure, isFailure } from '../../../shared/model/errors.ts'
import { addressText } from '../common/broker-url.ts'
import { Lifetime } from '../common/lifetime.ts'
import { errorCode, linkLost, networkFailure } from '../common/network-errors.ts'
import { dial } from '../common/socket.ts'
import { CONNECT_TIMEOUT_MS } from '../common/time.ts'
import type { Config } from './config.ts'

// Each has its code in 3.1.1 and in 5.
const WRONG_VERSION = ['1', '132']
const WRONG_CLIENT_ID = ['2', '133']
const WRONG_LOGIN = ['4', '5', '134', '135']

function linkFailure(error: unknown, where: string): Failure {
  const code = errorCode(error)
  if (WRONG_LOGIN.includes(code))
    return new Failure('auth', `${where} refused the login.`, 'Check the user and password.')
  if (WRONG_VERSION.includes(code)) {
    return new Failure('unsupported', `${where} does not speak this MQTT version.`, 'Choose the other one.')
  }
  if (WRONG_CLIENT_ID.includes(code)) {
    return new Failure('forbidden', `${where} refused the client ID.`, 'Give one that it allows with a suffix added.')
  }
  const hint = 'Check that this is its MQTT port, and whether it needs mqtts://.'
  return networkFailure(error, where) ?? new Failure('unreachable', `${where}: ${errorText(error)}`, hint)
}

/** One clean session under an ID that nobody else has. */
export class Link {
  readonly life: Lifetime
  readonly client: MqttClient
  /** With the version that the broker accepted. */
  readonly config: Config
  limits: IConnackPacket['properties']
  readonly #socket: Socket

  static async open(config: Config, signal: AbortSignal): Promise<Link> {
    const link = new Link({ ...config, version: config.version ?? '5' }, await dial(config.address, config.tls, signal))
    try {
      const accepted = new Promise<IConnackPacket>((resolve) => link.client.once('connect', resolve))
      link.limits = (await link.life.answer(accepted)).properties
      return link
    } catch (error) {
      await link.close()
      if (config.version || !isFailure(error, 'unsupported')) throw error
      return Link.open({ ...config, version: '3.1.1' }, signal)
    }
  }

  private constructor(config: Config, socket: Socket) {
    this.config = config
    this.#socket = socket
    const where = addressText(config.address)
    this.life = new Lifetime(where)
    this.client = new MqttClient(() => socket, {
      // With the default prefix this is 22 characters, and every broker allows 23.
      clientId: `${config.clientIdPrefix}-${randomBytes(6).toString('hex')}`,
      protocolVersion: config.version === '5' ? 5 : 4,
      username: config.username,
      password: config.password,
      clean: true,
      reconnectPeriod: 0,
      resubscribe: false,
      queueQoSZero: false,
      connectTimeout: CONNECT_TIMEOUT_MS,
      writeCache: false,
      log: () => undefined,
    })
    socket.on('error', (error) => this.life.end(linkFailure(error, where)))
    this.client.on('error', (error) => this.life.end(linkFailure(error, where)))
    this.client.on('close', () => this.life.end(linkLost(where)))
  }

  async close(): Promise<void> {
    // An orderly end would wait for whatever the broker has not confirmed.
    this.client.end(this.life.failure !== undefined || Object.keys(this.client.outgoing).length > 0)
    await this.life.ended()
    this.#socket.destroy()
  }
}
