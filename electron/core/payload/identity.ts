import { hash } from 'node:crypto'
import type { Message } from '../../../shared/model/message.ts'

export function bodyHash({ body }: Message): string {
  return body === null ? 'none' : hash('sha256', body, 'base64url').slice(0, 22)
}

/** Recognises a message when it is received again. Producers choose ids on some brokers, so the body counts too. */
export function identity(message: Message): string {
  const rest = message.id ?? hash('sha256', JSON.stringify([message.headers, message.correlationId]), 'base64url')
  return `${bodyHash(message)}:${rest}`
}
