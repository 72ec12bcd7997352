import type { DestinationDetails } from '../../../shared/model/destination.ts'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { deliveryCounts, keepsFailing, NO_MESSAGES_SEEN, runChecks, type Verdict } from '../common/checks.ts'
import { settingRows } from '../common/details.ts'
import type { Browse, Ctx, Endpoint, Evidence, OpenOptions } from '../contract.ts'
import { DEAD_LETTER_SUFFIX, type Node, nodeFor } from './addresses.ts'
import { copyingBrowse } from './browse.ts'
import { withChannel } from './channel.ts'
import type { Peer } from './peer.ts'
import { createPublish } from './publish.ts'
import { rabbitMqQueue, statsIfKnown, statsOf } from './queue-facts.ts'
import { createReceive } from './receive.ts'
import { peekingBrowse } from './service-bus.ts'
import { topicTap } from './tap.ts'

/** Makes sure that the node exists, or that the user accepts its being created. Attaches nothing that would create it. */
async function check(peer: Peer, node: Node, { create }: OpenOptions, { signal }: Ctx): Promise<void> {
  const { product } = peer
  if (product === 'rabbitmq' && node.kind === 'queue') {
    if ((await rabbitMqQueue(peer, node)).type !== 'stream') return
    throw new Failure('unsupported', `"${node.name}" is a stream.`, 'Open it through an amqp:// connection.')
  }
  // These never create what is attached to, and a link without credit takes nothing.
  if (product === 'rabbitmq' || product === 'servicebus') {
    const isSource = node.kind === 'queue' || node.kind === 'subscription'
    const attached = withChannel<unknown>(peer, (channel) =>
      isSource
        ? channel.receiver({ source: node.terminus }, () => undefined)
        : channel.sender({ target: node.terminus }),
    )
    // A key that may only send, and a queue with sessions, refuse the link although the node exists.
    await attached.catch((error: unknown) => {
      if (!isFailure(error, 'forbidden')) throw error
    })
    return
  }
  if (create || (await statsIfKnown(peer, node, signal))) return
  const message = `"${node.name}" is not known to exist on ${peer.productName}.`
  const points = [message, 'The broker may create it when it is first used, so a misspelt name would stay behind.']
  throw new Failure('needs-consent', message, 'Check the name, and confirm to open it.', { kind: 'confirm', points })
}

function browseOf(peer: Peer, node: Node): Browse | undefined {
  if (peer.product === 'servicebus') return peekingBrowse(peer, node)
  return ['activemq', 'artemis', 'qpid'].includes(peer.product) ? copyingBrowse(peer, node) : undefined
}

async function describe(peer: Peer, node: Node): Promise<DestinationDetails> {
  const queue = peer.product === 'rabbitmq' && node.kind === 'queue' ? await rabbitMqQueue(peer, node) : undefined
  const settings = settingRows({
    Broker: peer.productName,
    Address: node.terminus.address,
    'Messages in flight': peer.config.credit,
    Type: queue?.type,
    Durable: queue?.durable,
    ...queue?.arguments,
  })
  return { settings, tables: [], routes: [] }
}

function failingMessages({ messages }: Evidence): Verdict {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  const failing = messages.filter(keepsFailing)
  if (failing.length === 0) return []
  const nextStep =
    'Its consumer fails it, or holds it past its lock or its connection. Fix that, or move the message away.'
  return [{ severity: 'warning', title: 'A message keeps coming back', evidence: deliveryCounts(failing), nextStep }]
}

export async function openEndpoint(peer: Peer, text: string, options: OpenOptions, ctx: Ctx): Promise<Endpoint> {
  const node = nodeFor(peer.product, text)
  await check(peer, node, options, ctx)
  const { name, kind } = node
  const common: Endpoint = {
    name,
    kind,
    publish: node.isReadOnly ? undefined : createPublish(peer, node),
    stats: async (_options, { signal }) => (await statsOf(peer, node, signal)) ?? {},
    describe: () => describe(peer, node),
  }
  if (kind === 'exchange' || (kind === 'topic' && peer.product === 'servicebus')) return common
  if (kind === 'topic') return { ...common, tap: topicTap(peer, node) }
  return {
    ...common,
    browse: browseOf(peer, node),
    receive: createReceive(peer, node),
    deadLetterSources: async () =>
      name.endsWith(DEAD_LETTER_SUFFIX) ? [name.slice(0, -DEAD_LETTER_SUFFIX.length)] : [],
    diagnose: (evidence) => runChecks({ 'failing-deliveries': () => failingMessages(evidence) }),
  }
}
