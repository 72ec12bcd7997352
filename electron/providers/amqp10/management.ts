import { randomUUID } from 'node:crypto'
import type { Message as AmqpMessage } from 'rhea'
import type { Channel } from './channel.ts'
import { whenSendable } from './channel.ts'
import { freeNameOf } from './rhea-internals.ts'

type Ask = (request: Partial<AmqpMessage>) => Promise<AmqpMessage>

const SETTLED = 1

/** A pair of links to a management node, for one request at a time. */
export async function openManagement(channel: Channel, address: string, style: 'paired' | 'addressed'): Promise<Ask> {
  const id = randomUUID()
  const replyTo = style === 'paired' ? '$me' : id
  const shared = {
    snd_settle_mode: SETTLED,
    ...(style === 'paired' && { name: id, properties: { paired: true } }),
  } as const
  const own = { address: style === 'paired' ? address : id }
  let reply = Promise.withResolvers<AmqpMessage>()
  const sender = await channel.sender({ ...shared, source: own, target: { address } })
  freeNameOf(sender)
  const receiver = await channel.receiver({ ...shared, source: { address }, target: own }, ({ message, delivery }) => {
    delivery?.accept()
    if (message) reply.resolve(message)
  })
  return async (request) => {
    reply = Promise.withResolvers()
    receiver.add_credit(1)
    // rhea would write the request before the credit for its reply.
    await new Promise(setImmediate)
    await channel.life.answer(whenSendable(sender))
    sender.send({ body: null, ...request, message_id: randomUUID(), reply_to: replyTo })
    return channel.life.answer(reply.promise)
  }
}
