import type { IncomingMessage } from 'node:http'
import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import { linkLost, networkFailure } from '../common/network-errors.ts'
import type { WebRequest } from '../common/web-request.ts'
import type { ReadCtx } from '../contract.ts'
import { NO_MORE_EVENTS, openStream } from './request.ts'

function toMessage({ id, event = 'message', data }: EventSourceMessage): Message {
  // A tail could not resume from an id that no header can hold.
  const position = id === undefined || /\p{Cc}/u.test(id) ? undefined : id
  return { id, position, body: Buffer.from(data), sentAt: Date.now(), headers: [], properties: [], native: { event } }
}

/** The response is read no faster than the caller pulls, so a fast feed is slowed and nothing is dropped. */
export async function* listen(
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
    response = await openStream(request, after, signal)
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
