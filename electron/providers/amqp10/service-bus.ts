import rhea from 'rhea'
import type { Message } from '../../../shared/model/message.ts'
import { upTo } from '../common/log-reading.ts'
import type { Browse } from '../contract.ts'
import type { Node } from './addresses.ts'
import { Channel } from './channel.ts'
import { conditionFailure } from './errors.ts'
import { openManagement } from './management.ts'
import { toMessage } from './message.ts'
import type { Peer } from './peer.ts'
import { toAmqp } from './values.ts'

const PAGE = 250
const FOUND = 200
const NO_CONTENT = 204

async function* peek(peer: Peer, { terminus }: Node, max: number): AsyncIterable<Message[]> {
  const channel = new Channel(peer)
  try {
    const ask = await openManagement(channel, `${terminus.address}/$management`, 'addressed')
    for (let next = 0n; ; ) {
      const { application_properties: status = {}, body } = await ask({
        application_properties: { operation: 'com.microsoft:peek-message' },
        body: {
          'from-sequence-number': toAmqp({ type: 'int64', value: String(next) }),
          'message-count': rhea.types.wrap_int(Math.min(max, PAGE)),
        },
      })
      if (status.statusCode === NO_CONTENT) return
      if (status.statusCode !== FOUND) {
        throw conditionFailure({ condition: status.errorCondition, description: status.statusDescription })
      }
      const messages = (body as { messages: { message: Buffer }[] }).messages.map(({ message }) => toMessage(message))
      yield messages
      const last = messages.at(-1)?.position
      if (last === undefined) return
      next = BigInt(last) + 1n
    }
  } finally {
    await channel.close()
  }
}

export function peekingBrowse(peer: Peer, node: Node): Browse {
  return {
    positioned: false,
    from(_start, { max }, ctx) {
      ctx.note('Service Bus also shows messages that are locked, deferred, scheduled or expired.')
      return upTo(max, peek(peer, node, max), ctx.signal)
    },
  }
}
