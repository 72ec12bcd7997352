import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import { sseSchema } from '../../../shared/providers/web-feeds.ts'
import { linkLost, networkFailure, noAnswer } from '../common/network-errors.ts'
import { ANSWER_TIMEOUT_MS, withDeadline } from '../common/time.ts'
import { refusal, type WebRequest, webProvider } from '../common/web-request.ts'
import type { ReadCtx } from '../contract.ts'

const NO_MORE_EVENTS = 204
const KEEPALIVE_MS = 30_000

async function get(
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

function toMessage({ id, event = 'message', data }: EventSourceMessage): Message {
  // A tail could not resume from an id that no header can hold.
  const position = id === undefined || /\p{Cc}/u.test(id) ? undefined : id
  return { id, position, body: Buffer.from(data), sentAt: Date.now(), headers: [], properties: [], native: { event } }
}

/** The response is read no faster than the caller pulls, so a fast feed is slowed and nothing is dropped. */
async function* listen(
  request: WebRequest,
  closing: AbortSignal,
  ctx: ReadCtx,
  after: string | undefined,
): AsyncIterable<Message[]> {
  const signal = AbortSignal.any([ctx.signal, closing])
  const batch: Message[] = []
  const parser = createParser({
    maxBufferSize: LIMITS.bodyBytes,
    onEvent: (event) => batch.push(toMessage(event)),
    onError({ type }) {
      if (type !== 'max-buffer-size-exceeded') return
      throw new Failure('too-large', `An event from ${request.where} does not end.`, 'Check that this URL is the feed.')
    },
  })
  let response: IncomingMessage | undefined
  try {
    response = await get(request, after, signal)
    if (response.statusCode === NO_MORE_EVENTS)
      return ctx.note('The server answered 204, which says that there are no more events.')
    yield []
    const decoder = new TextDecoder()
    for await (const chunk of response) {
      parser.feed(decoder.decode(chunk, { stream: true }))
      if (batch.length > 0) yield batch.splice(0)
    }
    throw linkLost(request.where)
  } catch (error) {
    if (!signal.aborted) throw networkFailure(error, request.where) ?? linkLost(request.where)
  } finally {
    response?.destroy()
  }
}

export const provider = webProvider({
  schema: sseSchema,
  endpoint: (request, _settings, closing) => ({
    tap: { resumes: true, listen: (ctx, after) => listen(request, closing, ctx, after) },
  }),
  async probe(request, _settings, signal) {
    const response = await get(request, undefined, signal)
    response.destroy()
    return `The server answered ${response.statusCode}.`
  },
})
