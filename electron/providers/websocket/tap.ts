import { findNodeAtLocation, parseTree } from 'jsonc-parser'
import type { Gap, Message } from '../../../shared/model/message.ts'
import type { WebSocketSettings } from '../../../shared/providers/web-feeds.ts'
import { Feed } from '../common/feed.ts'
import type { WebRequest } from '../common/web-request.ts'
import type { ReadCtx } from '../contract.ts'
import { Session } from './session.ts'

/** The tails that have sent their first message. A tail keeps its signal through its reconnects. */
const greeted = new WeakSet<AbortSignal>()
/** A send goes through a running tail's session, where there is one, so that the tail sees the reply. */
export const tailing = new WeakMap<WebSocketSettings, Map<string, Session>>()

function idOf(body: Buffer, idField: string): string | undefined {
  const text = body.toString()
  const path = idField
    .replace(/^(input\.)?json\./, '')
    .split('.')
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step))
  try {
    const root = parseTree(text)
    const node = root && findNodeAtLocation(root, path)
    // A number is taken as it is written, since a long one would be rounded.
    return node?.type === 'string'
      ? node.value
      : node?.type === 'number'
        ? text.slice(node.offset, node.offset + node.length)
        : undefined
  } catch {
    // It nests too deeply to be parsed, and is shown without an id.
    return undefined
  }
}

export async function* listen(
  request: WebRequest,
  settings: WebSocketSettings,
  closing: AbortSignal,
  { signal, note }: ReadCtx,
): AsyncIterable<Message[] | Gap> {
  const { subprotocol, idField, firstMessage, resendFirstMessage } = settings
  const feed = new Feed()
  const session = await Session.open(request, subprotocol, AbortSignal.any([signal, closing]), (body, binary) =>
    feed.push({
      body,
      id: idField ? idOf(body, idField) : undefined,
      sentAt: Date.now(),
      headers: [],
      properties: [],
      native: { binary },
    }),
  )
  const sessions = tailing.get(settings) ?? new Map<string, Session>()
  tailing.set(settings, sessions.set(request.where, session))
  try {
    session.life.onEnd((failure) => feed.fail(failure))
    if (firstMessage && (resendFirstMessage || !greeted.has(signal))) session.send(firstMessage, false)
    else if (firstMessage)
      note('The first message was not sent again. Restart the tail, or let the connection resend it.')
    greeted.add(signal)
    yield* feed.read(signal)
  } finally {
    if (sessions.get(request.where) === session) sessions.delete(request.where)
    session.close()
  }
}
