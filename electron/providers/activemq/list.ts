import type { Destination } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { unless } from '../common/failures.ts'
import { Inbox } from '../common/inbox.ts'
import { beanStats, isAdvisory, type JmsDestination, JOLOKIA_UNUSABLE } from '../common/jolokia.ts'
import type { Broker } from './broker.ts'
import { browseFrames } from './browse.ts'
import { isDeadLetterQueue, shownName, stompName } from './names.ts'

/** The replay of advisories has no end marker. */
const QUIET_MS = 400
const ADVISORY_TOPICS = { queue: '/topic/ActiveMQ.Advisory.Queue', topic: '/topic/ActiveMQ.Advisory.Topic' } as const

interface Advisory {
  readonly DestinationInfo?: {
    readonly destination?: { readonly string?: string | number }
    readonly operationType?: number
  }
}

/** The name in an advisory that a destination was added. */
function addedName(body: Buffer): string | undefined {
  const { destination, operationType } =
    (tryParseJson(body.toString()) as Advisory | null | undefined)?.DestinationInfo ?? {}
  return operationType ? undefined : destination?.string?.toString()
}

/** A new subscriber to these topics is told of every existing destination, by a broker that can write them as JSON. */
async function advertised(broker: Broker, signal: AbortSignal): Promise<JmsDestination[]> {
  const link = await broker.link(signal)
  const inbox = new Inbox<JmsDestination>()
  const found = new Map<string, JmsDestination>()
  try {
    for (const kind of ['queue', 'topic'] as const) {
      await link.subscribe({ destination: ADVISORY_TOPICS[kind], ack: 'auto' }, ({ body }) => {
        const name = addedName(body)
        if (name) inbox.push({ kind, name })
      })
    }
    for (let batch = await inbox.pull(signal, QUIET_MS); batch.length > 0; batch = await inbox.pull(signal, QUIET_MS)) {
      for (const destination of batch) found.set(stompName(destination), destination)
    }
  } catch (error) {
    if (!link.failure) throw error
  } finally {
    await link.close()
  }
  if (found.size > 0) return [...found.values()]
  const hint = "Open one by name, or set the Jolokia URL (in a broker's URL: ?jolokia=http://HOST:8161/api/jolokia)."
  throw new Failure('forbidden', 'This broker does not list its destinations over STOMP.', hint)
}

function toDestination(destination: JmsDestination): Destination {
  return { name: shownName(destination), kind: destination.kind, holdsDeadLetters: isDeadLetterQueue(destination) }
}

export async function listDestinations(broker: Broker, signal: AbortSignal): Promise<Destination[]> {
  const beans = await broker.config.jolokia?.destinations(signal)
  const destinations =
    beans?.filter((bean) => !isAdvisory(bean)).map((bean) => ({ ...toDestination(bean), ...beanStats(bean) })) ??
    (await advertised(broker, signal)).filter((found) => !isAdvisory(found)).map(toDestination)
  return destinations.sort((a, b) => a.name.localeCompare(b.name))
}

/** A wildcard creates nothing, and `NAME.>` also matches NAME, so a message of that queue proves that it exists. */
async function hasMessages(broker: Broker, queue: JmsDestination, signal: AbortSignal): Promise<boolean> {
  const link = await broker.link(signal)
  try {
    for await (const [first] of browseFrames(link, `${stompName(queue)}.>`, 1, signal)) {
      return first?.headers.get('destination') === stompName(queue)
    }
    return false
  } finally {
    await link.close()
  }
}

/** `undefined` where the broker gives no way to tell. */
export async function exists(
  broker: Broker,
  destination: JmsDestination,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const asking = broker.config.jolokia?.destination(destination, signal).then(Boolean)
  const isListed = asking && (await unless(JOLOKIA_UNUSABLE, asking))
  if (isListed !== undefined) return isListed
  if (destination.kind === 'queue' && (await unless(['forbidden', 'broker'], hasMessages(broker, destination, signal))))
    return true
  const listed = await unless(['forbidden'], advertised(broker, signal))
  return listed?.some((other) => stompName(other) === stompName(destination))
}
