import { errorText, Failure } from '../../../shared/model/errors.ts'
import { linkLost, networkFailure } from '../common/network-errors.ts'
import type { Config } from './config.ts'

const STOMP_PORT_HINT = "Use the broker's STOMP port, usually 61613, or 61614 with stomp+ssl://."
const TLS_ALERT = 0x15

/** Recognises ActiveMQ's other ports by the first bytes that they send. */
export function wrongPortFailure(greeting: Buffer, where: string): Failure | undefined {
  const text = greeting.toString('latin1', 0, 16)
  const wrong = (what: string): Failure =>
    new Failure('unreachable', `${where} is ${what}, not a STOMP port.`, STOMP_PORT_HINT)
  if (text.startsWith('HTTP/')) return wrong('the web admin console or another HTTP port')
  if (text.slice(5).startsWith('ActiveMQ')) return wrong('the OpenWire port')
  if (text.startsWith('AMQP')) return wrong('an AMQP port')
  if (greeting[0] === TLS_ALERT) return new Failure('tls', `${where} expects TLS.`, 'Use stomp+ssl://.')
  return undefined
}

export function notStomp(where: string): Failure {
  return new Failure(
    'unreachable',
    `${where} did not complete a STOMP handshake. It may be the admin or OpenWire port.`,
    STOMP_PORT_HINT,
  )
}

/** Translates the message of an ERROR frame. */
export function brokerFailure(text: string, { where, login }: Config): Failure {
  if (/password is invalid|authenticat/i.test(text)) {
    return new Failure(
      'auth',
      `${where} refused the login of "${login.username ?? ''}".`,
      'Check the user and password.',
    )
  }
  if (/not authorized/i.test(text)) {
    return new Failure(
      'forbidden',
      `ActiveMQ refused: ${text}`,
      "Check the user's rights in the broker's authorization map.",
    )
  }
  if (/maximum (data|frame)|frame size/i.test(text))
    return new Failure('too-large', `ActiveMQ refused: ${text}`, 'Send a smaller message.')
  return new Failure('broker', `ActiveMQ refused: ${text.replace(/ID:\S+/g, '…')}`, "See the broker's log.")
}

export function transportFailure(error: unknown, where: string): Failure {
  if (error instanceof Error && error.constructor.name === 'ParseError' && !/end of stream/.test(error.message)) {
    const hint = 'A text message that holds a zero byte cannot be read over STOMP; look at it with another client.'
    return new Failure('broker', `${where} sent a frame that cannot be read: ${errorText(error)}.`, hint)
  }
  return networkFailure(error, where) ?? linkLost(where)
}
