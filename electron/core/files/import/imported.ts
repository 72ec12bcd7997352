import { Failure } from '../../../../shared/model/errors.ts'
import type { Message } from '../../../../shared/model/message.ts'
import { isBase64, type Stored } from '../record.ts'

/** A message from a file that does not say which of our providers read it. */
export function imported(message: Partial<Message> & Pick<Message, 'body'>): Stored {
  return { provider: 'file', destination: '', message: { headers: [], properties: [], native: {}, ...message } }
}

export function badLine(line: number, reason: string, hint = 'Correct or remove it; nothing was sent.'): Failure {
  return new Failure('bad-file', `Line ${line}: ${reason}`, hint)
}

export function exactBytes(text: string, encoding: string, part = 'body'): Buffer {
  if (encoding === 'base64' && !isBase64(text)) throw new Error(`the ${part} is not base64.`)
  if (!text.isWellFormed()) throw new Error(`the ${part} holds half of a surrogate pair, which has no bytes.`)
  return Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8')
}
