import { invalid } from '../common/failures.ts'
import type { JmsDestination } from '../common/jolokia.ts'

export const SHARED_DEAD_LETTER_QUEUE = 'ActiveMQ.DLQ'

export function splitName(text: string): JmsDestination {
  if (text.startsWith('/topic/')) return { kind: 'topic', name: text.slice('/topic/'.length) }
  return { kind: 'queue', name: text.replace(/^\/queue\//, '') }
}

/** To the broker, a comma joins several destinations, `*` and `>` match many, and `?` begins options. */
export function parseName(text: string): JmsDestination {
  const destination = splitName(text)
  const { name } = destination
  if (name === '' || name !== name.trim() || /[,*>?\p{Cc}]/u.test(name)) {
    throw invalid(
      `"${text}" does not name one queue or topic.`,
      'Give a name without commas, wildcards, "?" or outer spaces.',
    )
  }
  return destination
}

export function stompName({ kind, name }: JmsDestination): string {
  return `/${kind}/${name}`
}

/** A queue goes by its bare name, unless that would read as a prefix. */
export function shownName(destination: JmsDestination): string {
  return destination.kind === 'queue' && !destination.name.startsWith('/') ? destination.name : stompName(destination)
}

export function isDeadLetterQueue({ kind, name }: JmsDestination): boolean {
  return kind === 'queue' && /^(ActiveMQ\.)?DLQ(\.|$)/.test(name)
}
