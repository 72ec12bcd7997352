import { WebSocket } from 'ws'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { invalid } from '../common/failures.ts'
import { Lifetime } from '../common/lifetime.ts'
import { linkLost, networkFailure, noAnswer } from '../common/network-errors.ts'
import { CONNECT_TIMEOUT_MS } from '../common/time.ts'
import { refusal, type WebRequest } from '../common/web-request.ts'

const KEEPALIVE_MS = 30_000
/** The server refuses who we are or what we sent, so connecting again would not help. */
const isRefusal = (code: number): boolean => code === 1008 || code >= 3000

/** One open socket. */
export class Session {
  readonly life: Lifetime
  readonly #socket: WebSocket

  static async open(
    request: WebRequest,
    subprotocol: string | undefined,
    signal: AbortSignal,
    onFrame?: (data: Buffer, isBinary: boolean) => void,
  ): Promise<Session> {
    signal.throwIfAborted()
    if (subprotocol && !/^[\w!#$%&'*+.^`|~-]+$/.test(subprotocol)) {
      throw invalid('The subprotocol is not valid.', 'Give one name, without spaces or commas.')
    }
    const session = new Session(request, subprotocol)
    const close = (): void => session.close()
    signal.addEventListener('abort', close)
    session.life.onEnd(() => signal.removeEventListener('abort', close))
    if (onFrame) session.#socket.on('message', onFrame)
    await session.life.answer(new Promise((resolve) => session.#socket.once('open', resolve)))
    return session
  }

  private constructor(request: WebRequest, subprotocol: string | undefined) {
    const { url, where, headers, tls } = request
    const life = new Lifetime(where)
    this.life = life
    this.#socket = new WebSocket(url, subprotocol || [], {
      ...tls,
      headers,
      handshakeTimeout: CONNECT_TIMEOUT_MS,
      maxPayload: LIMITS.bodyBytes,
    })
      .on('upgrade', ({ socket }) => socket.setKeepAlive(true, KEEPALIVE_MS))
      .on('unexpected-response', (_, { statusCode }) => {
        life.end(refusal(request, statusCode))
        this.#socket.terminate()
      })
      .on('error', (error) => {
        const other = /timed out/.test(error.message)
          ? noAnswer(where)
          : new Failure('broker', `${where}: ${errorText(error)}`, 'Check the URL and the subprotocol.')
        life.end(networkFailure(error, where) ?? other)
      })
      .on('close', (code, reason) =>
        life.end(
          isRefusal(code)
            ? new Failure(
                'forbidden',
                `${where} closed the session with ${code}: ${reason}`,
                'Check the headers and the first message.',
              )
            : linkLost(where),
        ),
      )
  }

  send(data: string | Uint8Array, binary: boolean): void {
    this.#socket.send(data, { binary }, () => undefined)
  }

  /** Frames are read in order, so the answer to a ping shows that all before it have arrived. */
  async flush(): Promise<void> {
    const pong = new Promise((resolve) => this.#socket.once('pong', resolve))
    this.#socket.ping(undefined, undefined, () => undefined)
    await this.life.answer(pong)
  }

  close(): void {
    this.#socket.close(1000)
    void this.life.ended().then(() => this.#socket.terminate())
  }
}
