import { Redis } from 'ioredis'
import { errorText, Failure } from '../../../../shared/model/errors.ts'
import { addressText } from '../broker-url.ts'
import { Lifetime } from '../lifetime.ts'
import { linkLost, networkFailure } from '../network-errors.ts'
import { dial } from '../socket.ts'
import type { RedisServer } from './server.ts'

function redisFailure(error: unknown, where: string): Failure {
  const text = errorText(error)
  if (/^(WRONGPASS|NOAUTH)|ERR (AUTH|invalid password)/.test(text)) {
    return new Failure('auth', `${where} refused the login.`, 'Check the user and password.')
  }
  if (text.startsWith('NOPERM')) return new Failure('forbidden', text, 'Add that to the user’s ACL.')
  if (/^(MOVED|ASK|CROSSSLOT)/.test(text)) {
    return new Failure('unsupported', `The key is on another node of a Redis Cluster: ${text}`, 'Connect to that node.')
  }
  if (error instanceof Error && error.name === 'ReplyError')
    return new Failure('broker', `${where} answered: ${text}`, 'See the server’s log.')
  if (text.includes('Protocol error'))
    return new Failure(
      'unreachable',
      `${where} did not answer as Redis does.`,
      'Check the port, and whether it needs TLS.',
    )
  return networkFailure(error, where) ?? linkLost(where)
}

/** One connection, which never reconnects. Every reply is bytes. */
export class RedisLink {
  readonly server: RedisServer
  readonly client: Redis
  readonly life: Lifetime
  readonly #where: string

  static async open(server: RedisServer, signal: AbortSignal): Promise<RedisLink> {
    const link = new RedisLink(server, await dial(server.address, server.tls, signal))
    try {
      await link.answer(link.client.connect())
      // With no login given, a server that wants one refuses only the first command.
      await link.call('PING').catch((error: Failure) => {
        if (error.code !== 'forbidden') throw error
      })
      return link
    } catch (error) {
      link.close()
      throw error
    }
  }

  private constructor(server: RedisServer, socket: Awaited<ReturnType<typeof dial>>) {
    const { username, password, database: db } = server
    this.server = server
    this.#where = addressText(server.address)
    this.life = new Lifetime(this.#where)
    const Connector = class {
      connect = async (): Promise<typeof socket> => socket
      check = (): boolean => true
      disconnect = (): void => void socket.destroy()
    }
    this.client = new Redis({
      username,
      password,
      db,
      protocol: 2,
      lazyConnect: true,
      retryStrategy: null,
      enableOfflineQueue: false,
      enableReadyCheck: false,
      maxRetriesPerRequest: null,
      Connector: Connector as never,
    })
    this.client.on('error', (error) => this.life.end(redisFailure(error, this.#where)))
    this.client.on('close', () => this.life.end(linkLost(this.#where)))
  }

  call<Reply>(command: string, ...args: (string | number | Buffer)[]): Promise<Reply> {
    return this.answer(this.client.callBuffer(command, ...args) as Promise<Reply>)
  }

  answer<T>(request: Promise<T>): Promise<T> {
    return this.life.answer(request).catch((error: unknown) => {
      throw this.life.failure ?? redisFailure(error, this.#where)
    })
  }

  /** A link of its own for a read that blocks or subscribes. It closes with this one, or on abort. */
  async sibling(signal: AbortSignal): Promise<RedisLink> {
    const link = await RedisLink.open(this.server, signal)
    const close = (): void => link.close()
    const stopListening = this.life.onEnd(close)
    signal.addEventListener('abort', close)
    link.life.onEnd(() => {
      stopListening()
      signal.removeEventListener('abort', close)
    })
    return link
  }

  /** In small steps, since KEYS would stall the server. */
  async keys(pattern: string, type: string, signal: AbortSignal): Promise<string[]> {
    const found = new Set<string>()
    let cursor = '0'
    do {
      signal.throwIfAborted()
      const [next, keys] = await this.call<[Buffer, Buffer[]]>(
        'SCAN',
        cursor,
        'MATCH',
        pattern,
        'COUNT',
        1_000,
        'TYPE',
        type,
      )
      for (const key of keys) found.add(key.toString())
      cursor = next.toString()
    } while (cursor !== '0')
    return [...found].sort()
  }

  close(): void {
    this.life.end(linkLost(this.#where))
    this.client.disconnect()
  }
}

/** Redis gives a record as one list of names and values in turn. */
export function pairsOf<Value>(flat: readonly (Buffer | Value)[]): [name: string, value: Value][] {
  return flat.flatMap((name, index) => (index % 2 ? [] : [[String(name), flat[index + 1] as Value] as [string, Value]]))
}
