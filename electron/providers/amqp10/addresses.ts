import { unescape as percentDecode } from 'node:querystring'
import type { DestinationKind } from '../../../shared/model/destination.ts'
import { invalid } from '../common/failures.ts'
import type { Product } from './peer.ts'

/** A destination, and how this broker wants it addressed. */
export interface Node {
  /** As the user sees it. */
  readonly name: string
  readonly kind: DestinationKind
  readonly terminus: { readonly address: string; readonly capabilities?: string[] }
  /** Nothing can be sent to it directly. */
  readonly isReadOnly?: boolean
}

export const TOPIC_PREFIX = 'topic://'
export const DEAD_LETTER_SUFFIX = '/$DeadLetterQueue'

/** Only the `/queues/` form is ever sent, since RabbitMQ's older forms declare the queue. */
function rabbitMqNode(text: string): Node {
  if (text.startsWith('/exchanges/')) return { name: text, kind: 'exchange', terminus: { address: text } }
  if (/^(\/(queue|exchange|topic|amq)\/|topic:\/\/)/.test(text)) {
    throw invalid(`"${text}" is not an address of RabbitMQ 4.`, 'Use /queues/NAME or /exchanges/NAME/KEY.')
  }
  const name = text.startsWith('/queues/') ? percentDecode(text.slice('/queues/'.length)) : text
  return { name, kind: 'queue', terminus: { address: `/queues/${encodeURIComponent(name)}` } }
}

function serviceBusNode(text: string): Node {
  const address = text.replace(/^(queue|topic):\/\//, '').replace(/\/\$deadletterqueue$/i, DEAD_LETTER_SUFFIX)
  if (text.startsWith(TOPIC_PREFIX)) return { name: text, kind: 'topic', terminus: { address } }
  const isSubscription = /\/subscriptions\//i.test(address)
  const isReadOnly = isSubscription || address.endsWith(DEAD_LETTER_SUFFIX)
  return { name: address, kind: isSubscription ? 'subscription' : 'queue', terminus: { address }, isReadOnly }
}

export function nodeFor(product: Product, text: string): Node {
  const kind = text.startsWith(TOPIC_PREFIX) ? 'topic' : 'queue'
  const bare = text.replace(/^(queue|topic):\/\//, '')
  if (bare.trim() === '') throw invalid('The address is blank.', "Give a queue's name.")
  if (product === 'rabbitmq') return rabbitMqNode(text)
  if (product === 'servicebus') return serviceBusNode(text)
  if (product === 'activemq' && /[,?]/.test(bare)) {
    throw invalid('ActiveMQ reads a comma as several destinations, and ? as options.', 'Name one destination.')
  }
  const isPrefixed = product === 'activemq' || product === 'solace'
  // The capability keeps Artemis from choosing a multicast address for a queue, where a browser would consume.
  const terminus = { address: isPrefixed ? `${kind}://${bare}` : bare, capabilities: [kind] }
  return { name: kind === 'topic' ? text : bare, kind, terminus }
}
