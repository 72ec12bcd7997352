import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { linkLost, networkFailure, noAnswer } from './network-errors.ts'
import { ANSWER_TIMEOUT_MS } from './time.ts'

export interface HttpAnswer {
  readonly status: number
  readonly body: string
}

/** One request. It follows no redirect, so a login or a trust decision never travels to another host. */
export async function httpRequest(url: URL, options: https.RequestOptions, body?: string): Promise<HttpAnswer> {
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const transport = url.protocol === 'https:' ? https : http
      const request = transport.request(url, { agent: false, timeout: ANSWER_TIMEOUT_MS, ...options }, resolve)
      request.on('timeout', () => request.destroy(noAnswer(url.host)))
      request.on('error', reject).end(body)
    })
    return { status: response.statusCode ?? 0, body: await text(response) }
  } catch (error) {
    options.signal?.throwIfAborted()
    throw networkFailure(error, url.host) ?? linkLost(url.host)
  }
}
