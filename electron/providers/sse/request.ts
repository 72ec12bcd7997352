import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { Failure } from '../../../shared/model/errors.ts'
import { linkLost, networkFailure, noAnswer } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS, withDeadline } from '../common/time.ts'
import { refusal, type WebRequest } from '../common/web-request.ts'

export const NO_MORE_EVENTS = 204
const KEEPALIVE_MS = 30_000

export async function openStream(
  request: WebRequest,
  lastEventId: string | undefined,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { url, where, address, tls } = request
  // Node writes a header's characters as single bytes, and the standard wants UTF-8.
  const resume = lastEventId && { 'last-event-id': Buffer.from(lastEventId).toString('latin1') }
  const headers = { accept: 'text/event-stream', 'cache-control': 'no-cache', ...request.headers, ...resume }
  const asking = (address.secure ? https : http).get(url, { ...tls, headers, signal, agent: false })
  try {
    const answer = new Promise<IncomingMessage>((resolve, reject) => asking.on('response', resolve).on('error', reject))
    const response = await withDeadline(answer, ANSWER_TIMEOUT_MS, () => noAnswer(where))
    const {
      statusCode,
      headers: { 'content-type': type = 'nothing' },
    } = response
    if (statusCode === NO_MORE_EVENTS) return response
    if (statusCode !== 200) throw refusal(request, statusCode)
    if (!/^text\/event-stream\b/i.test(type))
      throw new Failure('broker', `${where} sends ${type}, not an event stream.`, 'Check the URL.')
    response.socket.setKeepAlive(true, KEEPALIVE_MS)
    return response
  } catch (error) {
    asking.destroy()
    throw networkFailure(error, where) ?? linkLost(where)
  }
}
