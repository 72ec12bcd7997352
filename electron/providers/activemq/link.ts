import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { errorText, type Failure } from '../../../shared/model/errors.ts'
import { Lifetime } from '../common/lifetime.ts'
import { linkLost, noAnswer } from '../common/network-errors.ts'
import { dial } from '../common/socket.ts'
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS, withDeadline } from '../common/time.ts'
import type { Config } from './config.ts'
import { brokerFailure, notStomp, transportFailure, wrongPortFailure } from './errors.ts'
import {
  createClient,
  hardenParser,
  headersOf,
  type IncomingFrame,
  type StompHeaders,
  type StompitClient,
} from './stompit-client.ts'

export interface Frame {
  readonly headers: ReadonlyMap<string, string>
  readonly body: Buffer
}

const HEARTBEATS = '15000,15000'
const CLOSE_TIMEOUT_MS = 3_000
const GREETING_TIMEOUT_MS = 2_000

export function ackHeaders({ headers }: Pick<Frame, 'headers'>): Record<string, string | undefined> {
  return { id: headers.get('ack'), subscription: headers.get('subscription'), 'message-id': headers.get('message-id') }
}

/** OpenWire speaks first, but hangs up before it does if it is sent STOMP. So this dials and only listens. */
async function identifyPort({ address, tls, where }: Config, signal: AbortSignal): Promise<Failure | undefined> {
  let socket: Socket | undefined
  try {
    socket = await dial(address, tls, signal)
    const [greeting] = await withDeadline(once(socket, 'data'), GREETING_TIMEOUT_MS, () => noAnswer(where))
    return wrongPortFailure(greeting, where)
  } catch {
    return undefined
  } finally {
    socket?.destroy()
  }
}

/** One STOMP connection. An ERROR frame ends it and frees all that it holds, so each read has one of its own. */
export class Link {
  readonly life: Lifetime
  readonly #config: Config
  readonly #client: StompitClient
  readonly #subscribers = new Map<string | undefined, (frame: Frame) => void>()
  #lastSubscription = 0

  static async open(config: Config, signal: AbortSignal): Promise<Link> {
    const link = new Link(config, await dial(config.address, config.tls, signal))
    try {
      await withDeadline(link.#signIn(), CONNECT_TIMEOUT_MS, () => notStomp(config.where))
      return link
    } catch (error) {
      link.life.end(linkLost(config.where))
      const unexplained = errorText(error) === notStomp(config.where).message
      throw (unexplained && (await identifyPort(config, signal))) || error
    }
  }

  private constructor(config: Config, socket: Socket) {
    this.#config = config
    this.life = new Lifetime(config.where)
    this.life.onEnd(() => socket.destroy())
    socket.once('data', (greeting: Buffer) => {
      const failure = wrongPortFailure(greeting, config.where)
      if (failure) this.life.end(failure)
    })
    this.#client = createClient(socket)
    this.#client.on('error', (error) => this.life.end(transportFailure(error, config.where)))
  }

  get failure(): Failure | undefined {
    return this.life.failure
  }

  /** The broker handles a connection's frames in order, so a later receipt also vouches for this one. */
  write(command: string, headers: StompHeaders): void {
    if (!this.failure) this.#client.sendFrame(command, headers).end()
  }

  /** Resolves on the broker's receipt. */
  request(command: string, headers: StompHeaders, body?: Uint8Array, timeoutMs = ANSWER_TIMEOUT_MS): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    if (!this.failure) this.#client.sendFrame(command, { ...headers }, { onReceipt: resolve }).end(body)
    return this.life.answer(promise, timeoutMs)
  }

  /** A round trip that does nothing: an empty transaction. */
  barrier(): Promise<void> {
    const transaction = randomUUID()
    this.write('BEGIN', { transaction })
    return this.request('ABORT', { transaction })
  }

  /** `ack` has no default, since the broker's own is to consume on dispatch. Resolves to the subscription's id. */
  async subscribe(
    headers: StompHeaders & { readonly ack: 'auto' | 'client-individual' },
    received: (frame: Frame) => void,
  ): Promise<string> {
    const id = String(++this.#lastSubscription)
    this.#subscribers.set(id, received)
    await this.request('SUBSCRIBE', { ...headers, id })
    return id
  }

  async unsubscribe(id: string): Promise<void> {
    this.#subscribers.delete(id)
    await this.request('UNSUBSCRIBE', { id })
  }

  async close(): Promise<void> {
    this.#subscribers.clear()
    await this.request('DISCONNECT', {}, undefined, CLOSE_TIMEOUT_MS).catch(() => undefined)
    this.life.end(linkLost(this.#config.where))
  }

  #signIn(): Promise<void> {
    const { address, login, where } = this.#config
    const client = this.#client
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const stopListening = this.life.onEnd((failure) =>
      reject(failure.message === linkLost(where).message || failure.code === 'broker' ? notStomp(where) : failure),
    )
    const refused = (frame: IncomingFrame): void =>
      this.life.end(brokerFailure(String(frame.headers.message ?? ''), this.#config))
    // Only 1.1 and later can browse; 1.0 would consume instead.
    const headers = { 'accept-version': '1.1,1.2', host: address.host, 'heart-beat': HEARTBEATS }
    // stompit escapes nothing in CONNECT, while ActiveMQ unescapes it.
    const escaped = (text: string | undefined): string | undefined =>
      text?.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')
    client.connect({ ...headers, login: escaped(login.username), passcode: escaped(login.password) }, (error) => {
      if (error) return
      hardenParser(client)
      client.setCommandHandler('MESSAGE', (frame) => this.#receive(frame))
      client.setCommandHandler('ERROR', refused)
      resolve()
    })
    client.setCommandHandler('ERROR', refused)
    return promise.finally(stopListening)
  }

  #receive(frame: IncomingFrame): void {
    const chunks: Buffer[] = []
    frame.on('data', (chunk: Buffer) => chunks.push(chunk))
    frame.on('end', () => {
      const headers = headersOf(frame)
      this.#subscribers.get(headers.get('subscription'))?.({ headers, body: Buffer.concat(chunks) })
    })
  }
}
