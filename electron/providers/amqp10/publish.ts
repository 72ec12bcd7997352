import type { EventContext, Sender, Delivery as Transfer } from 'rhea'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { outcomeUnknown } from '../common/failures.ts'
import { eachAccepted, failed, OK } from '../common/results.ts'
import type { ItemResult, Publish } from '../contract.ts'
import type { Node } from './addresses.ts'
import { type Channel, whenSendable, withChannel } from './channel.ts'
import { conditionFailure } from './errors.ts'
import { adapt, encodeMessage } from './outgoing.ts'
import type { Peer } from './peer.ts'

const UNSETTLED = 0
const STANDARD_FORMAT = 0
const NOT_ROUTED = new Failure(
  'unroutable',
  'The broker routed the message to no queue.',
  'Check the address and its key.',
)

async function transmit(channel: Channel, sender: Sender, messages: readonly Buffer[]): Promise<ItemResult[]> {
  const waiting = new Map<Transfer | undefined, (result: ItemResult) => void>()
  const resolveWith = (result: (transfer?: Transfer) => ItemResult) => (context: EventContext) =>
    waiting.get(context.delivery)?.(result(context.delivery))
  sender.on(
    'accepted',
    resolveWith(() => OK),
  )
  sender.on(
    'released',
    resolveWith(() => failed(NOT_ROUTED)),
  )
  sender.on(
    'rejected',
    resolveWith((transfer) => failed(conditionFailure(transfer?.remote_state?.error ?? {}))),
  )
  const largest = sender.max_message_size || Number.POSITIVE_INFINITY
  const results: (ItemResult | Promise<ItemResult>)[] = []
  let stalled: ItemResult | undefined
  for (const encoded of messages) {
    if (encoded.length > largest) {
      results.push(
        failed(new Failure('too-large', `The broker takes at most ${largest} bytes.`, 'Send a smaller message.')),
      )
      continue
    }
    if (!stalled && !sender.sendable())
      stalled = await channel.life.answer(whenSendable(sender)).then(() => undefined, failed)
    if (stalled) {
      results.push(stalled)
      continue
    }
    const transfer = sender.send(encoded, undefined, STANDARD_FORMAT)
    const outcome = channel.life.answer(new Promise<ItemResult>((resolve) => waiting.set(transfer, resolve)))
    results.push(outcome.catch((error: unknown) => failed(outcomeUnknown(errorText(error)))))
  }
  return Promise.all(results)
}

export function createPublish(peer: Peer, node: Node): Publish {
  const send = (messages: readonly Buffer[]): Promise<ItemResult[]> =>
    withChannel(peer, async (channel) =>
      transmit(channel, await channel.sender({ target: node.terminus, snd_settle_mode: UNSETTLED }), messages),
    ).catch((error: unknown) => messages.map(() => failed(error)))
  return {
    unconfirmed: node.kind === 'topic' ? 'A topic accepts a message even when nobody subscribes to it.' : undefined,
    adapt: (message, sourceProvider) => adapt(message, sourceProvider, peer.product === 'servicebus'),
    send: (batch) => eachAccepted(batch, encodeMessage, send),
  }
}
