import type { DestinationDetails, DetailTable, Route } from '../../../shared/model/destination.ts'
import { settingRows, table } from '../common/details.ts'
import type { Broker } from './broker.ts'
import type { Arguments, BindingInfo } from './management.ts'
import { exchangeName, queueName } from './names.ts'
import { deliveryLimit, textSetting } from './queue-settings.ts'
import { Topology } from './topology.ts'

function argumentsText(values: Arguments = {}): string | undefined {
  return Object.keys(values).length > 0 ? JSON.stringify(values) : undefined
}

function bindingRoute({ source, destination, destination_type, routing_key }: BindingInfo): Route {
  const to = destination_type === 'queue' ? queueName(destination) : exchangeName(destination)
  return { from: exchangeName(source), to, kind: 'binding', label: routing_key || undefined }
}

function bindingTable(bindings: readonly BindingInfo[]): DetailTable {
  const rows = bindings.map((binding) => [
    binding.source,
    binding.destination,
    binding.routing_key,
    argumentsText(binding.arguments),
  ])
  return table('Bindings', ['From exchange', 'To', 'Routing key', 'Arguments'], rows)
}

async function sourcesOf(
  { management }: Broker,
  queue: string,
  topology: Topology,
  signal: AbortSignal,
): Promise<string[]> {
  const queues = await management.queues(signal)
  return queues.filter((info) => topology.deadLetterQueues(info).includes(queue)).map(({ name }) => queueName(name))
}

export async function deadLetterSources(broker: Broker, queue: string, signal: AbortSignal): Promise<string[]> {
  return sourcesOf(broker, queue, await Topology.load(broker.management, signal), signal)
}

export async function describeQueue(broker: Broker, queue: string, signal: AbortSignal): Promise<DestinationDetails> {
  const { management } = broker
  const [info, { consumer_details: consumers = [] }, topology] = await Promise.all([
    management.queue(queue, signal),
    management.queueActivity(queue, signal),
    Topology.load(management, signal),
  ])
  const name = queueName(queue)
  const bindings = topology.bindingsTo('queue', queue)
  const consumerRows = consumers.map(({ consumer_tag, channel_details, prefetch_count, ack_required }) => [
    consumer_tag,
    channel_details?.connection_name,
    channel_details?.user,
    prefetch_count || 'unlimited',
    ack_required ? 'manual' : 'automatic',
  ])
  return {
    settings: settingRows({
      Type: info.type,
      Durable: info.durable,
      'Auto-delete': info.auto_delete,
      Exclusive: info.exclusive,
      'Delivery limit': deliveryLimit(info, broker.link.version),
      'Dead-letter exchange': textSetting(info, 'dead-letter-exchange')?.replace(/^$/, '(default)'),
      'Dead-letter routing key': textSetting(info, 'dead-letter-routing-key'),
      Arguments: argumentsText(info.arguments),
      Policy: info.policy,
      'Policy definition': argumentsText(info.effective_policy_definition),
    }),
    tables: [
      table('Consumers', ['Tag', 'Connection', 'User', 'Prefetch', 'Acknowledgement'], consumerRows),
      bindingTable(bindings),
    ],
    routes: [
      ...bindings.map(bindingRoute),
      ...(await sourcesOf(broker, queue, topology, signal)).map(
        (from): Route => ({ from, to: name, kind: 'dead-letter' }),
      ),
      ...topology.deadLetterQueues(info).map((to): Route => ({ from: name, to: queueName(to), kind: 'dead-letter' })),
      ...consumers.map(({ consumer_tag }): Route => ({ from: name, to: `consumer ${consumer_tag}`, kind: 'consumer' })),
    ],
  }
}

export async function describeExchange(
  broker: Broker,
  exchange: string,
  signal: AbortSignal,
): Promise<DestinationDetails> {
  const topology = await Topology.load(broker.management, signal)
  const info = topology.exchanges.get(exchange)
  const alternate = topology.alternateOf(exchange)
  const bindings = [...topology.bindingsTo('exchange', exchange), ...topology.bindingsFrom(exchange)]
  const routes = bindings.map(bindingRoute)
  if (alternate)
    routes.push({ from: exchangeName(exchange), to: exchangeName(alternate), kind: 'binding', label: 'unrouted' })
  const settings = settingRows({
    Type: info?.type,
    Durable: info?.durable,
    'Auto-delete': info?.auto_delete,
    Internal: info?.internal,
    'Alternate exchange': alternate,
    Arguments: argumentsText(info?.arguments),
    Policy: info?.policy,
  })
  return { settings, tables: [bindingTable(bindings)], routes }
}
