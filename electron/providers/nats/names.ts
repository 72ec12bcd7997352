import { invalid } from '../common/failures.ts'

export type Name =
  | { readonly kind: 'subject'; readonly subject: string }
  | { readonly kind: 'queue'; readonly group: string; readonly subject: string }
  | { readonly kind: 'stream'; readonly stream: string }
  | { readonly kind: 'consumer'; readonly stream: string; readonly consumer: string }

export const streamName = (stream: string): string => `stream:${stream}`
export const consumerName = (stream: string, consumer: string): string => `consumer:${stream}/${consumer}`

export function hasWildcard(subject: string): boolean {
  return subject.split('.').some((token) => token === '*' || token === '>')
}

/** White space would end the subject on the wire, and make the rest a queue group or another command. */
export function checkSubject(subject: string): string {
  const tokens = subject.split('.')
  if (!/\s/.test(subject) && !tokens.includes('') && !tokens.slice(0, -1).includes('>')) return subject
  throw invalid(`"${subject}" is not a NATS subject.`, 'Join tokens with dots, with no spaces, and > only at the end.')
}

function checkToken(token: string): string {
  if (/^[^\s.*>/\\]+$/.test(token)) return token
  throw invalid(`"${token}" is not the name of a stream or consumer.`, 'Use stream:NAME or consumer:STREAM/NAME.')
}

export function parseName(text: string): Name {
  const [, prefix, rest = ''] = /^(stream|consumer|queue):(.*)$/s.exec(text) ?? []
  const [first = '', ...others] = rest.split('/')
  const second = others.join('/')
  if (prefix === 'stream') return { kind: prefix, stream: checkToken(rest) }
  if (prefix === 'consumer') return { kind: prefix, stream: checkToken(first), consumer: checkToken(second) }
  if (prefix === 'queue') return { kind: prefix, group: checkSubject(first), subject: checkSubject(second) }
  return { kind: 'subject', subject: checkSubject(text) }
}

export function matches(filter: string, subject: string): boolean {
  const wanted = filter.split('.')
  const tokens = subject.split('.')
  const isOpenEnded = wanted.at(-1) === '>'
  if (isOpenEnded ? tokens.length < wanted.length : tokens.length !== wanted.length) return false
  return wanted.every((token, index) => token === '*' || token === '>' || token === tokens[index])
}
