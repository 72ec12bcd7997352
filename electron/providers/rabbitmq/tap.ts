import { randomUUID } from 'node:crypto'
import { Failure } from '../../../shared/model/errors.ts'
import { unless } from '../common/failures.ts'
import { Feed } from '../common/feed.ts'
import type { ReadCtx, Tap } from '../contract.ts'
import type { Broker } from './broker.ts'
import type { BindingInfo } from './management.ts'
import { toMessage } from './message.ts'
import type { Target } from './publish.ts'
import { Topology } from './topology.ts'

type TapBinding = Pick<BindingInfo, 'routing_key' | 'arguments'>

const QUEUE_PREFIX = 'queuelens.tap.'
/** Bounds what the broker keeps if this computer stops reading. */
const MAX_LENGTH = 10_000

function refusal(reason: string, hint: string): Failure {
  return new Failure('unsupported', `This exchange cannot be tapped: ${reason}.`, hint)
}

/** Bindings that copy messages without taking any from a real consumer. */
function planBindings(
  { exchange, routingKey }: Target,
  topology: Topology | undefined,
  ctx: ReadCtx,
): readonly TapBinding[] {
  const info = topology?.exchanges.get(exchange)
  if (!topology || !info) {
    if (routingKey === undefined) ctx.note('A direct exchange shows nothing without a key: open exchange:NAME/KEY.')
    return [{ routing_key: routingKey ?? '#' }]
  }
  const existing = topology.bindingsFrom(exchange)
  if (!topology.understands(exchange))
    throw refusal(
      `a new binding could take a share of what a ${info.type} exchange routes`,
      'Peek at one of its queues.',
    )
  if (info.auto_delete && existing.length === 0)
    throw refusal('it would be deleted when the tap, its only binding, is removed', 'Bind a queue to it first.')
  // A message that matches the tap is no longer unrouted, so the alternate exchange would stop getting it.
  const hasAlternate = topology.mayHaveAlternate(exchange)
  if (!hasAlternate && (routingKey !== undefined || info.type !== 'direct')) return [{ routing_key: routingKey ?? '#' }]
  const mirrored = existing.filter((binding) => routingKey === undefined || binding.routing_key === routingKey)
  if (mirrored.length === 0) {
    throw hasAlternate
      ? refusal('the tap would take messages away from its alternate exchange', 'Tap the alternate exchange.')
      : refusal('it is a direct exchange with no bindings to copy', 'Name a key: exchange:NAME/KEY.')
  }
  ctx.note("Showing the messages that match the exchange's present bindings.")
  return mirrored
}

export function exchangeTap(broker: Broker, target: Target, topologyKnown: boolean): Tap {
  const unrouted = topologyKnown ? 'its publisher' : 'its publisher or passed to an alternate exchange'
  return {
    creates: `A temporary exclusive queue, ${QUEUE_PREFIX}…, bound to "${target.exchange}". Meanwhile, a message that only the tap matches is not returned to ${unrouted}.`,
    async *listen(ctx) {
      const loading = Topology.load(broker.management, ctx.signal)
      const bindings = planBindings(target, await (topologyKnown ? loading : unless(['forbidden'], loading)), ctx)
      const queue = QUEUE_PREFIX + randomUUID()
      const feed = new Feed()
      const channel = await broker.link.channel()
      channel.onClose((failure) => feed.fail(failure))
      try {
        await channel.call(async (raw) => {
          // Exclusive, so the broker removes it even if this process dies.
          const settings = { exclusive: true, autoDelete: true, durable: false, maxLength: MAX_LENGTH }
          await raw.assertQueue(queue, { ...settings, arguments: { 'x-queue-type': 'classic' } })
          const removed = new Failure('unreachable', "The tap's queue was deleted.", 'Start the tap again.')
          await raw.consume(
            queue,
            (message) => (message ? feed.push(toMessage(message, broker.config)) : feed.fail(removed)),
            { noAck: true },
          )
          for (const binding of bindings)
            await raw.bindQueue(queue, target.exchange, binding.routing_key, binding.arguments)
        })
        yield* feed.read(ctx.signal)
      } finally {
        await channel.call((raw) => raw.deleteQueue(queue)).catch(() => undefined)
        await channel.close()
      }
    },
  }
}
