import type { CheckResults } from '../../../shared/model/findings.ts'
import { heldAtPrefetch, nearRetention, poisonMessages, runChecks, type Verdict } from '../common/checks.ts'
import type { Evidence } from '../contract.ts'
import type { Broker } from './broker.ts'
import type { BindingInfo, QueueInfo } from './management.ts'
import type { Target } from './publish.ts'
import { deliveryLimit, limitSetting, textSetting } from './queue-settings.ts'
import { Topology } from './topology.ts'

function boundKeys(bindings: readonly BindingInfo[]): string[] {
  return bindings
    .slice(0, 10)
    .map(
      ({ source, routing_key, destination }) =>
        `"${source}" is bound to "${destination}" with the key "${routing_key}".`,
    )
}

function deadLettersLost(info: QueueInfo, topology: Topology): Verdict {
  const exchange = textSetting(info, 'dead-letter-exchange')
  if (exchange === undefined || topology.deadLetterQueues(info).length > 0) return []
  const keyIsFixed = textSetting(info, 'dead-letter-routing-key') !== undefined
  const dependsOnMessage =
    !keyIsFixed || topology.exchanges.get(exchange)?.type === 'headers' || !topology.understands(exchange)
  if (exchange !== '' && topology.bindingsFrom(exchange).length > 0 && dependsOnMessage) {
    return { skipped: `Where "${exchange}" routes a dead letter depends on each message.` }
  }
  return [
    {
      severity: 'problem',
      title: 'The dead-letter exchange reaches no queue',
      evidence: [
        topology.exchanges.has(exchange) ? `"${exchange}" has no matching binding.` : `"${exchange}" does not exist.`,
      ],
      nextStep: 'Dead letters are being deleted. Create that exchange if need be, and bind a queue to it.',
    },
  ]
}

function keyMissesQueue(queue: string, topology: Topology, routingKey: string | undefined): Verdict {
  if (routingKey === undefined) return { skipped: 'No routing key was given.' }
  const bindings = topology.bindingsTo('queue', queue)
  if (
    ['', ...bindings.map(({ source }) => source)].some((source) =>
      topology.route(source, { routingKey }).includes(queue),
    )
  )
    return []
  return [
    {
      severity: 'problem',
      title: `The routing key "${routingKey}" does not reach this queue`,
      evidence: bindings.length > 0 ? boundKeys(bindings) : ['The queue is bound to no exchange.'],
      nextStep: "Correct the producer's key, or add a binding for it.",
    },
  ]
}

function reachesNoQueue(exchange: string, topology: Topology, routingKey: string | undefined): Verdict {
  const bindings = topology.bindingsFrom(exchange)
  const type = topology.exchanges.get(exchange)?.type
  const nextStep = 'RabbitMQ drops such messages. Correct the routing key, or bind a queue with it.'
  if (bindings.length === 0 && !topology.mayHaveAlternate(exchange)) {
    return [
      {
        severity: 'problem',
        title: 'The exchange reaches no queue',
        evidence: [`"${exchange}" has no bindings.`],
        nextStep,
      },
    ]
  }
  if (type === 'headers' || !topology.understands(exchange))
    return { skipped: `A ${type} exchange is not routed by key alone.` }
  if (routingKey === undefined && type !== 'fanout') return { skipped: 'No routing key was given.' }
  if (topology.route(exchange, { routingKey: routingKey ?? '' }).length > 0) return []
  return [
    {
      severity: 'problem',
      title: `The routing key "${routingKey ?? ''}" reaches no queue`,
      evidence: boundKeys(bindings),
      nextStep,
    },
  ]
}

export function diagnoseQueue(
  { management, link }: Broker,
  queue: string,
  evidence: Evidence,
  signal: AbortSignal,
): Promise<CheckResults> {
  let reading: Promise<[QueueInfo, Topology]> | undefined
  const routing = (): Promise<[QueueInfo, Topology]> =>
    (reading ??= Promise.all([management.queue(queue, signal), Topology.load(management, signal)]))
  return runChecks({
    async 'prefetch-limit'() {
      const { consumer_details: consumers = [] } = await management.queueActivity(queue, signal)
      if (consumers.length === 0 && evidence.stats.consumers)
        return { skipped: 'The broker has not reported its consumers yet.' }
      const active = consumers.filter((consumer) => consumer.active !== false)
      return heldAtPrefetch(
        evidence,
        active.map((consumer) => (consumer.ack_required ? consumer.prefetch_count : 0)),
      )
    },
    async 'poison-message'() {
      const [info] = await routing()
      if (textSetting(info, 'dead-letter-exchange') !== undefined) return []
      if (info.type !== 'quorum' && evidence.messages.some(({ redelivered }) => redelivered)) {
        return { skipped: 'Some messages were redelivered, but a classic queue does not count how often.' }
      }
      const limit = deliveryLimit(info, link.version)
      const fate = limit === undefined ? 'It will come back for ever.' : `It will be deleted after ${limit} returns.`
      return poisonMessages(evidence, `${fate} Give the queue a dead-letter exchange.`)
    },
    'dead-letter-unroutable': async () => deadLettersLost(...(await routing())),
    unroutable: async () => keyMissesQueue(queue, (await routing())[1], evidence.routingKey),
    async 'near-retention'() {
      const ttl = limitSetting((await routing())[0], 'message-ttl')
      return ttl === undefined
        ? []
        : nearRetention(evidence, ttl / 1000, 'They expire then. Consume or export them, or raise the TTL.')
    },
  })
}

export function diagnoseExchange(
  broker: Broker,
  target: Target,
  evidence: Evidence,
  signal: AbortSignal,
): Promise<CheckResults> {
  const routingKey = evidence.routingKey ?? target.routingKey ?? broker.config.settings.routingKey
  return runChecks({
    unroutable: async () => reachesNoQueue(target.exchange, await Topology.load(broker.management, signal), routingKey),
  })
}
