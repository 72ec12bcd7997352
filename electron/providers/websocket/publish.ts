import { isUtf8 } from 'node:buffer'
import { errorText } from '../../../shared/model/errors.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import { type WebSocketSettings, webSocketManifest } from '../../../shared/providers/web-feeds.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid, outcomeUnknown } from '../common/failures.ts'
import { eachAccepted, failed, OK } from '../common/results.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { WebRequest } from '../common/web-request.ts'
import type { ItemResult, Publish } from '../contract.ts'
import { Session } from './session.ts'
import { tailing } from './tap.ts'

interface Frame {
  readonly body: Uint8Array
  readonly binary: boolean
}

function toFrame(outgoing: Outgoing): Frame {
  const body = requireBody(outgoing.body, webSocketManifest)
  const asked = readSendFields(outgoing, webSocketManifest).get('binary')
  if (asked === 'false' && !isUtf8(body)) throw invalid('A text frame must be UTF-8.', 'Send it as a binary frame.')
  return { body, binary: asked === 'true' || !isUtf8(body) }
}

async function sendFrames(
  request: WebRequest,
  settings: WebSocketSettings,
  closing: AbortSignal,
  frames: readonly Frame[],
): Promise<ItemResult[]> {
  const shared = tailing.get(settings)?.get(request.where)
  let session: Session | undefined
  try {
    session = shared ?? (await Session.open(request, settings.subprotocol, closing))
    if (!shared && settings.firstMessage) session.send(settings.firstMessage, false)
    for (const { body, binary } of frames) session.send(body, binary)
    await session.flush()
    return frames.map(() => OK)
  } catch (error) {
    return frames.map(() => failed(session ? outcomeUnknown(errorText(error)) : error))
  } finally {
    if (!shared) session?.close()
  }
}

export function framePublish(request: WebRequest, settings: WebSocketSettings, closing: AbortSignal): Publish {
  return {
    unconfirmed: 'A WebSocket server does not say what it did with a message.',
    adapt: (message, sourceProvider) =>
      adaptWith(message, (losses) => {
        const { properties } = carriedParts(message, webSocketManifest, losses)
        if (message.headers.length > 0) losses.push('The headers are dropped: a frame has none.')
        if (sourceProvider === webSocketManifest.id && message.native.binary)
          properties.push({ name: 'binary', type: 'boolean', value: true })
        return { body: requireBody(message.body, webSocketManifest), headers: [], properties }
      }),
    send: (batch) => eachAccepted(batch, toFrame, (frames) => sendFrames(request, settings, closing, frames)),
  }
}
