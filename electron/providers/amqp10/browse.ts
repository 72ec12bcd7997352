import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { upTo } from '../common/log-reading.ts'
import type { Browse, ReadCtx } from '../contract.ts'
import type { Node } from './addresses.ts'
import { Intake } from './intake.ts'
import { toMessage } from './message.ts'
import { type Peer, SESSION_DELIVERIES } from './peer.ts'
import { statsIfKnown } from './queue-facts.ts'

/** Nothing is ever settled here, so even a broker that only claims to copy loses no message. */
async function* copies(peer: Peer, node: Node, max: number, ctx: ReadCtx): AsyncIterable<Message[]> {
  const before = await statsIfKnown(peer, node, ctx.signal)
  const intake = await Intake.open(peer, { source: { ...node.terminus, distribution_mode: 'copy' } })
  try {
    if (intake.receiver.source.distribution_mode !== 'copy') {
      throw new Failure('unsupported', `The broker will not let "${node.name}" be browsed.`, 'Receive from it instead.')
    }
    let seen = 0
    while (seen < SESSION_DELIVERIES) {
      const count = Math.min(max - seen, peer.config.credit, SESSION_DELIVERIES - seen)
      const arrivals = await intake.round(count, 0, ctx.signal)
      seen += arrivals.length
      yield arrivals.map(({ encoded }) => toMessage(encoded))
      if (arrivals.length < count) break
    }
    if (seen >= SESSION_DELIVERIES) return ctx.cutShort(`A browse shows at most ${SESSION_DELIVERIES} messages.`)
    const after = before && (await statsIfKnown(peer, node, ctx.signal))
    const stayed = Math.min(before?.depth ?? 0, after?.depth ?? 0)
    if (seen < stayed) ctx.cutShort(`The broker let ${seen} of ${stayed} messages be browsed.`)
  } finally {
    await intake.channel.close()
  }
}

export function copyingBrowse(peer: Peer, node: Node): Browse {
  return { positioned: false, from: (_start, { max }, ctx) => upTo(max, copies(peer, node, max, ctx), ctx.signal) }
}
