import { errorText, Failure } from '../../../shared/model/errors.ts'
import { errorCode, linkLost, networkFailure } from '../common/network-errors.ts'
import type { Config } from './config.ts'

/** The broker's own words, out of amqplib's longer sentence. */
function replyText(error: unknown): string {
  const text = errorText(error)
  return /with message "(?:[A-Z_]+ - )?(.*)"/s.exec(text)?.[1] ?? text
}

export function connectFailure(error: unknown, { where, username, vhost, address }: Config): Failure {
  const text = errorText(error)
  if (text.includes('ACCESS-REFUSED')) {
    const hint = `Check the user and password.${username === 'guest' ? " By default, guest may sign in only from the broker's own host." : ''}`
    return new Failure('auth', `${where} refused the login of "${username}".`, hint)
  }
  if (text.includes('Expected ConnectionOpenOk')) {
    const message = `The virtual host "${vhost}" does not exist on ${where}, or "${username}" may not use it.`
    return new Failure('not-found', message, 'Check its name (the default is "/") and the permissions of the user.')
  }
  const hint = address.secure
    ? 'Check that this is its AMQPS port (usually 5671), and whether it needs a client certificate.'
    : 'Check that this is its AMQP port (usually 5672, not the management port), and whether it needs amqps://.'
  return (
    networkFailure(error, where) ??
    new Failure('unreachable', `${where} did not complete an AMQP 0-9-1 handshake.`, hint)
  )
}

/** Translates the error with which a channel or its connection closed. */
export function channelFailure(error: unknown, where: string): Failure {
  if (error instanceof Failure) return error
  const text = replyText(error)
  switch (errorCode(error)) {
    case '403':
      return new Failure('forbidden', `RabbitMQ refused: ${text}`, "Check the user's permissions on this virtual host.")
    case '404':
      return new Failure(
        'not-found',
        `RabbitMQ has ${text}.`,
        'Check the name (it is case-sensitive) and the virtual host.',
      )
    case '405':
      return new Failure(
        'forbidden',
        'The queue is exclusive to another connection.',
        'Tap the exchange that feeds it.',
      )
    case '406':
      return /size/.test(text)
        ? new Failure(
            'too-large',
            `RabbitMQ refused: ${text}`,
            "Send a smaller message, or raise the broker's max_message_size.",
          )
        : new Failure('broker', `RabbitMQ refused: ${text}`, 'Correct that, then try again.')
    case '540':
      return new Failure(
        'unsupported',
        `RabbitMQ refused: ${text}`,
        'Give the connection a management URL, so that the type of the queue is known.',
      )
    default:
      return linkLost(where)
  }
}
