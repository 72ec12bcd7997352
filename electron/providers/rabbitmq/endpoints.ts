import { Failure } from '../../../shared/model/errors.ts'
import { unless } from '../common/failures.ts'
import type { Endpoint } from '../contract.ts'
import type { Broker } from './broker.ts'
import { deadLetterSources, describeExchange, describeQueue } from './describe.ts'
import { diagnoseExchange, diagnoseQueue } from './diagnose.ts'
import { exchangeName, queueName } from './names.ts'
import { createPublish, type Target } from './publish.ts'
import { createReceive } from './receive.ts'
import { startShovel } from './shovel.ts'
import { freshStats } from './stats.ts'
import { streamBrowse } from './stream.ts'
import { exchangeTap } from './tap.ts'

export async function openQueue(broker: Broker, queue: string, signal: AbortSignal): Promise<Endpoint> {
  const { management, link } = broker
  const info = await unless(['forbidden'], management.queue(queue, signal))
  if (!info) await link.ask((channel) => channel.checkQueue(queue))
  const name = queueName(queue)
  const common = {
    name,
    publish: createPublish(broker, name, { exchange: '', routingKey: queue }),
    async stats(_options, ctx) {
      const activity = await unless(['forbidden'], management.queueActivity(queue, ctx.signal))
      return freshStats(broker, queue, activity && { ...info, ...activity })
    },
    describe: (ctx) => describeQueue(broker, queue, ctx.signal),
  } satisfies Partial<Endpoint>
  if (info?.type === 'stream') return { ...common, kind: 'stream', browse: streamBrowse(broker, queue) }
  return {
    ...common,
    kind: 'queue',
    receive: createReceive(broker, queue, info?.type),
    async purge() {
      await link.ask((channel) => channel.purgeQueue(queue))
    },
    deadLetterSources: async (ctx) => (await unless(['forbidden'], deadLetterSources(broker, queue, ctx.signal))) ?? [],
    handOver: (options, ctx) => startShovel(broker, queue, options, ctx.signal),
    diagnose: (evidence, ctx) => diagnoseQueue(broker, queue, evidence, ctx.signal),
  }
}

/** `NAME` or `NAME/KEY`. Either may hold a slash, so the longest name that exists is the exchange. */
async function findExchange({ link, config }: Broker, text: string): Promise<Target> {
  const parts = text.split('/')
  for (let length = parts.length; length > 0; length--) {
    const exchange = parts.slice(0, length).join('/')
    const exists =
      exchange !== '' &&
      (await unless(
        ['not-found'],
        link.ask((channel) => channel.checkExchange(exchange)),
      ))
    if (exists) return { exchange, routingKey: length < parts.length ? parts.slice(length).join('/') : undefined }
  }
  const message = `There is no exchange "${text}" in the virtual host "${config.vhost}".`
  throw new Failure('not-found', message, 'Check the name (it is case-sensitive) and the virtual host.')
}

export async function openExchange(broker: Broker, text: string, signal: AbortSignal): Promise<Endpoint> {
  const target = await findExchange(broker, text)
  const name = exchangeName(text)
  const topologyKnown = Boolean(await unless(['forbidden'], broker.management.exchanges(signal)))
  return {
    name,
    kind: 'exchange',
    publish: createPublish(broker, name, target),
    tap: exchangeTap(broker, target, topologyKnown),
    describe: (ctx) => describeExchange(broker, target.exchange, ctx.signal),
    diagnose: (evidence, ctx) => diagnoseExchange(broker, target, evidence, ctx.signal),
  }
}
