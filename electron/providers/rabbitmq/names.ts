const EXCHANGE = 'exchange:'
const QUEUE = 'queue:'

export function exchangeName(exchange: string): string {
  return EXCHANGE + exchange
}

/** A queue whose own name looks like a prefix gets one, so that every name means one thing. */
export function queueName(queue: string): string {
  return queue.startsWith(EXCHANGE) || queue.startsWith(QUEUE) ? QUEUE + queue : queue
}

export function parseName(name: string): { readonly kind: 'queue' | 'exchange'; readonly name: string } {
  if (name.startsWith(EXCHANGE)) return { kind: 'exchange', name: name.slice(EXCHANGE.length) }
  return { kind: 'queue', name: name.startsWith(QUEUE) ? name.slice(QUEUE.length) : name }
}
