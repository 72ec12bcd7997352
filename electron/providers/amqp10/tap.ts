import { Feed } from '../common/feed.ts'
import type { Tap } from '../contract.ts'
import type { Node } from './addresses.ts'
import { Channel } from './channel.ts'
import { toMessage } from './message.ts'
import type { Peer } from './peer.ts'
import { encodingOf } from './rhea-internals.ts'

export function topicTap(peer: Peer, node: Node): Tap {
  return {
    creates: `A subscription to "${node.name}" that lasts only while it is open.`,
    async *listen({ signal }) {
      const feed = new Feed()
      const channel = new Channel(peer)
      channel.life.onEnd((failure) => feed.fail(failure))
      try {
        const receiver = await channel.receiver({ source: node.terminus }, ({ message, delivery, receiver: link }) => {
          feed.push(toMessage(encodingOf(message)))
          delivery?.accept()
          link?.add_credit(1)
        })
        receiver.add_credit(peer.config.credit)
        await channel.roundTrip()
        yield* feed.read(signal)
      } finally {
        await channel.close()
      }
    },
  }
}
