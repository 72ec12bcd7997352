import { headerText, type TypedHeader } from '../../../shared/model/headers.ts'
import { unless } from '../common/failures.ts'
import type { BindingInfo, ExchangeInfo, Management, PolicyInfo, QueueInfo } from './management.ts'
import { textSetting } from './queue-settings.ts'

/** What an exchange routes by. */
interface Addressing {
  readonly routingKey: string
  readonly headers?: readonly TypedHeader[]
}

const STANDARD_TYPES = ['direct', 'fanout', 'topic', 'headers']

/** `*` is one word and `#` any number. Tracks every position reached, so no pattern takes exponential time. */
export function topicMatches(pattern: string, routingKey: string): boolean {
  const split = (text: string): string[] => (text === '' ? [] : text.split('.'))
  const words = split(routingKey)
  let reached = [true, ...words.map(() => false)]
  for (const part of split(pattern)) {
    const before = reached
    reached = before.map((_, end) =>
      part === '#'
        ? before.slice(0, end + 1).includes(true)
        : before[end - 1] === true && (part === '*' || part === words[end - 1]),
    )
  }
  return reached.at(-1) === true
}

function headersMatch({ arguments: wanted = {} }: BindingInfo, headers: readonly TypedHeader[]): boolean {
  const mode = String(wanted['x-match'] ?? 'all')
  const results = Object.entries(wanted)
    .filter(([name]) => name !== 'x-match' && (mode.endsWith('-with-x') || !name.startsWith('x-')))
    .map(([name, value]) => headerText(headers, name) === String(value))
  return mode.startsWith('any') ? results.includes(true) : !results.includes(false)
}

function bindingMatches(type: string, binding: BindingInfo, { routingKey, headers = [] }: Addressing): boolean {
  if (type === 'direct') return binding.routing_key === routingKey
  if (type === 'topic') return topicMatches(binding.routing_key, routingKey)
  return type === 'headers' ? headersMatch(binding, headers) : type === 'fanout'
}

/** A virtual host's exchanges and bindings, for working out where a message would go without sending one. */
export class Topology {
  readonly exchanges: ReadonlyMap<string, ExchangeInfo>
  readonly #bySource: ReadonlyMap<string, readonly BindingInfo[]>
  readonly #byDestination: ReadonlyMap<string, readonly BindingInfo[]>
  readonly #policies: readonly PolicyInfo[] | undefined

  static async load(management: Management, signal: AbortSignal): Promise<Topology> {
    const [exchanges, bindings, policies] = await Promise.all([
      management.exchanges(signal),
      management.bindings(signal),
      unless(['forbidden'], management.policies(signal)),
    ])
    return new Topology(exchanges, bindings, policies)
  }

  constructor(exchanges: readonly ExchangeInfo[], bindings: readonly BindingInfo[], policies?: readonly PolicyInfo[]) {
    this.exchanges = new Map(exchanges.map((exchange) => [exchange.name, exchange]))
    this.#bySource = Map.groupBy(bindings, ({ source }) => source)
    this.#byDestination = Map.groupBy(bindings, (binding) => `${binding.destination_type} ${binding.destination}`)
    this.#policies = policies
  }

  bindingsFrom(exchange: string): readonly BindingInfo[] {
    return this.#bySource.get(exchange) ?? []
  }

  /** Without the default exchange's, which every queue has. */
  bindingsTo(kind: BindingInfo['destination_type'], name: string): BindingInfo[] {
    return (this.#byDestination.get(`${kind} ${name}`) ?? []).filter(({ source }) => source !== '')
  }

  alternateOf(name: string): string | undefined {
    const exchange = this.exchanges.get(name)
    const policy = this.#policies?.find((candidate) => candidate.name === exchange?.policy)
    const alternate = exchange?.arguments?.['alternate-exchange'] ?? policy?.definition['alternate-exchange']
    return alternate === undefined ? undefined : String(alternate)
  }

  /** Also true under a policy that cannot be read. */
  mayHaveAlternate(name: string): boolean {
    return this.alternateOf(name) !== undefined || (Boolean(this.exchanges.get(name)?.policy) && !this.#policies)
  }

  /** False for a plugin's exchange type, whose routing is not worked out here. */
  understands(name: string): boolean {
    return STANDARD_TYPES.includes(this.exchanges.get(name)?.type ?? 'direct')
  }

  /** The queues that a message is known to reach. */
  route(name: string, addressing: Addressing, visited = new Set<string>()): string[] {
    if (name === '') return this.#byDestination.has(`queue ${addressing.routingKey}`) ? [addressing.routingKey] : []
    const exchange = this.exchanges.get(name)
    if (!exchange || visited.has(name) || !this.understands(name)) return []
    visited.add(name)
    const matching = this.bindingsFrom(name).filter((binding) => bindingMatches(exchange.type, binding, addressing))
    const alternate = this.alternateOf(name)
    if (matching.length === 0 && alternate !== undefined) return this.route(alternate, addressing, visited)
    const queues = matching.flatMap(({ destination, destination_type }) =>
      destination_type === 'queue' ? [destination] : this.route(destination, addressing, visited),
    )
    return [...new Set(queues)]
  }

  /** Where this message goes if it dies in the queue. It keeps its routing key, unless the queue sets another. */
  deadLetterQueuesFor(queue: QueueInfo, addressing: Addressing): string[] {
    const exchange = textSetting(queue, 'dead-letter-exchange')
    if (exchange === undefined) return []
    const routingKey = textSetting(queue, 'dead-letter-routing-key') ?? addressing.routingKey
    return this.route(exchange, { ...addressing, routingKey }).filter((name) => name !== queue.name)
  }

  /** The same, for the routing keys by which messages can enter the queue. */
  deadLetterQueues(queue: QueueInfo): string[] {
    const keys = [queue.name, ...this.bindingsTo('queue', queue.name).map((binding) => binding.routing_key)]
    return [...new Set(keys.flatMap((routingKey) => this.deadLetterQueuesFor(queue, { routingKey })))]
  }
}
