import { Failure } from '../../../shared/model/errors.ts'
import { type Login, loginOf } from './broker-url.ts'
import { invalid } from './failures.ts'
import { type HttpAnswer, httpRequest } from './http.ts'
import { ANSWER_TIMEOUT_MS } from './time.ts'
import type { TlsOptions } from './tls.ts'

interface JsonRequest {
  readonly method?: 'GET' | 'POST' | 'PUT'
  readonly body?: unknown
  readonly signal: AbortSignal
  readonly timeoutMs?: number
}

/** A broker's administrative JSON API. A login inside its URL wins over the broker's. */
export class AdminApi {
  /** Without any login, so it is safe to show. */
  readonly base: string
  readonly #label: string
  readonly #auth: string | undefined
  readonly #tls: TlsOptions

  constructor(label: string, location: string, brokerLogin: Login, tls: TlsOptions) {
    const url = URL.parse(location)
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw invalid(`The URL of ${label} is not valid.`, 'Give an http:// or https:// URL.')
    }
    const { username, password } = url.username ? loginOf(url) : brokerLogin
    this.base = `${url.origin}${url.pathname.replace(/\/+$/, '')}`
    this.#label = label
    this.#auth = username && `${username}:${password ?? ''}`
    this.#tls = tls
  }

  async request<T>(path: string, { method = 'GET', body, signal, timeoutMs }: JsonRequest): Promise<T> {
    // A URL reads these as steps, however they are escaped, and the answer would be about something else.
    if (/\/\.\.?(?=[/?]|$)/.test(path)) {
      throw invalid(`A name that is only dots cannot be given to ${this.#label}.`, 'Use another name.')
    }
    const url = new URL(this.base + path)
    // Jolokia's stock policy refuses a request that has no Origin.
    const headers = { 'content-type': 'application/json', origin: url.origin }
    const options = { ...this.#tls, method, headers, signal, auth: this.#auth, timeout: timeoutMs ?? ANSWER_TIMEOUT_MS }
    const answer = await httpRequest(url, options, JSON.stringify(body))
    if (answer.status >= 300) throw this.#failure(answer)
    try {
      return JSON.parse(answer.body || 'null') as T
    } catch {
      throw new Failure('broker', `${this.base} did not answer as ${this.#label} does.`, 'Check that URL.')
    }
  }

  #failure({ status, body }: HttpAnswer): Failure {
    if (status === 401 || status === 403) {
      const hint = 'Give the user access to it, or put a login that has access in its URL.'
      return new Failure('forbidden', `The login was refused by ${this.#label} at ${this.base}.`, hint)
    }
    const message = `The answer of ${this.#label} at ${this.base} was ${status}: ${body.slice(0, 200)}`
    return new Failure(status === 404 ? 'not-found' : 'broker', message, "Check that URL, and the broker's log.")
  }
}
