import type { Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { AdminApi } from './admin-api.ts'
import type { Login } from './broker-url.ts'
import type { TlsOptions } from './tls.ts'

// ActiveMQ Classic's counts, whichever protocol its messages are read with.

export interface JmsDestination {
  readonly kind: 'queue' | 'topic'
  readonly name: string
}

export interface DestinationBean extends JmsDestination {
  readonly mbean: string
  /** Held messages included. */
  readonly QueueSize: number
  readonly InFlightCount: number
  readonly ConsumerCount: number
  readonly EnqueueCount: number
  readonly DequeueCount: number
  readonly ExpiredCount: number
  readonly MemoryPercentUsage: number
}

interface ConsumerBean {
  readonly ClientId: string
  readonly DestinationName: string
  readonly PrefetchSize: number
  readonly DispatchedQueueSize: number
  readonly Selector: string | null
}

interface Answer<T> {
  readonly status: number
  readonly value: T
  readonly error?: string
}

/** How a read fails where Jolokia is down, misaddressed or closed to this user. */
export const JOLOKIA_UNUSABLE = ['forbidden', 'unreachable', 'not-found', 'broker', 'tls'] as const

const COUNTS = [
  'Name',
  'QueueSize',
  'InFlightCount',
  'ConsumerCount',
  'EnqueueCount',
  'DequeueCount',
  'ExpiredCount',
  'MemoryPercentUsage',
]
const CONSUMER_FACTS = ['ClientId', 'DestinationName', 'PrefetchSize', 'DispatchedQueueSize', 'Selector']

/** The broker writes some characters differently in a bean's name, so those become wildcards and the result is filtered. */
function pattern(kind: JmsDestination['kind'], name?: string): string {
  const type = kind === 'queue' ? 'Queue' : 'Topic'
  const destination = name?.replace(/[^\w.-]+/g, '*') ?? '*'
  return `org.apache.activemq:type=Broker,brokerName=*,destinationType=${type},destinationName=${destination}`
}

export function beanStats({ kind, QueueSize, InFlightCount, ConsumerCount }: DestinationBean): Stats {
  if (kind === 'topic') return { consumers: ConsumerCount }
  return { depth: Math.max(0, QueueSize - InFlightCount), inFlight: InFlightCount, consumers: ConsumerCount }
}

export function isAdvisory({ kind, name }: JmsDestination): boolean {
  return kind === 'topic' && name.startsWith('ActiveMQ.Advisory.')
}

/** The broker's JMX beans, over HTTP. */
export class Jolokia {
  readonly #api: AdminApi

  constructor(url: string, brokerLogin: Login, tls: TlsOptions) {
    this.#api = new AdminApi('Jolokia', url, brokerLogin, tls)
  }

  async destinations(signal: AbortSignal): Promise<DestinationBean[]> {
    const [queues, topics] = await Promise.all([
      this.#destinations('queue', undefined, signal),
      this.#destinations('topic', undefined, signal),
    ])
    return [...queues, ...topics]
  }

  async destination({ kind, name }: JmsDestination, signal: AbortSignal): Promise<DestinationBean | undefined> {
    return (await this.#destinations(kind, name, signal)).find((bean) => bean.name === name)
  }

  async consumers({ kind, name }: JmsDestination, signal: AbortSignal): Promise<ConsumerBean[]> {
    const beans = await this.#read<ConsumerBean>(`${pattern(kind, name)},endpoint=Consumer,*`, CONSUMER_FACTS, signal)
    return Object.values(beans).filter(({ DestinationName }) => DestinationName === name)
  }

  async purge({ mbean }: DestinationBean, signal: AbortSignal): Promise<void> {
    await this.#request({ type: 'exec', mbean, operation: 'purge()', arguments: [] }, signal)
  }

  async #destinations(
    kind: JmsDestination['kind'],
    name: string | undefined,
    signal: AbortSignal,
  ): Promise<DestinationBean[]> {
    const beans = await this.#read<DestinationBean & { Name: string }>(pattern(kind, name), COUNTS, signal)
    return Object.entries(beans).map(([mbean, bean]) => ({ ...bean, mbean, kind, name: bean.Name }))
  }

  async #read<T>(mbean: string, attribute: readonly string[], signal: AbortSignal): Promise<Record<string, T>> {
    return (await this.#request<Record<string, T>>({ type: 'read', mbean, attribute }, signal)) ?? {}
  }

  /** Jolokia reports its own errors under HTTP 200. A read that matches no bean is a 404. */
  async #request<T>(body: { type: string; [member: string]: unknown }, signal: AbortSignal): Promise<T | undefined> {
    const answer = await this.#api.request<Answer<T> | null>('/', { method: 'POST', body, signal })
    if (answer?.status === 200) return answer.value
    if (answer?.status === 404 && body.type === 'read') return undefined
    const code = answer?.status === 403 ? 'forbidden' : 'broker'
    throw new Failure(
      code,
      `Jolokia refused: ${answer?.error ?? 'no reason given'}`,
      'Check the Jolokia URL and its access policy.',
    )
  }
}
