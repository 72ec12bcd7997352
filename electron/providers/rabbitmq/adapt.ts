import { stringHeader, type TypedHeader, type TypedValue, valueText } from '../../../shared/model/headers.ts'
import type { Message, Outgoing } from '../../../shared/model/message.ts'
import { rabbitMqManifest } from '../../../shared/providers/rabbitmq.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import type { Adapted } from '../contract.ts'
import { canEncode } from './field-table.ts'

interface Options {
  readonly sourceProvider: string
  /** The target is an exchange whose name gives no routing key. */
  readonly takesKey: boolean
  readonly username: string
}

const DEATH_RECORD = /^x-(death$|first-death-|last-death-)/
const DEATHS_DROPPED = 'The record of its deaths (x-death) is dropped; RabbitMQ starts a new one if it dies again.'

/** The value itself, or else the nearest AMQP type that keeps all of it. */
export function carriable(value: TypedValue): TypedValue {
  if (canEncode(value)) return value
  const text = valueText(value)
  const whole: TypedValue = { type: 'int64', value: text }
  if (value.type !== 'number' && value.type !== 'uint64') return { type: 'string', value: text }
  if (canEncode(whole)) return whole
  return { type: String(Number(text)) === text ? 'double' : 'string', value: text }
}

function adaptHeader(header: TypedHeader, losses: string[]): TypedHeader[] {
  const { name } = header
  if (DEATH_RECORD.test(name)) return []
  if (name === 'CC' || name === 'BCC') {
    losses.push(`The ${name} header is dropped: it would route extra copies.`)
    return []
  }
  const value = carriable(header)
  if (header.type === 'timestamp' && value === header && !/^0$|000$/.test(header.value)) {
    losses.push(`Header "${name}" is rounded down to whole seconds.`)
  }
  if (value === header) return [header]
  losses.push(`Header "${name}" changes from ${header.type} to ${value.type}.`)
  return [{ name, ...value }]
}

export function adaptFor(message: Message, { sourceProvider, takesKey, username }: Options): Adapted {
  const note = message.headers.some(({ name }) => DEATH_RECORD.test(name)) ? DEATHS_DROPPED : undefined
  const copy = (losses: string[]): Outgoing => {
    const body = requireBody(message.body, rabbitMqManifest)
    const { properties: carried, correlationId } = carriedParts(message, rabbitMqManifest, losses)
    const properties = carried.filter((property) => {
      if (property.name === 'routingKey') return takesKey
      if (property.name !== 'userId' || property.value === username) return true
      losses.push("The user_id is dropped: RabbitMQ refuses another user's.")
      return false
    })
    const { routingKey } = message.native
    if (takesKey && sourceProvider === rabbitMqManifest.id && typeof routingKey === 'string') {
      properties.unshift(stringHeader('routingKey', routingKey))
    }
    return {
      body,
      headers: message.headers.flatMap((header) => adaptHeader(header, losses)),
      properties,
      correlationId,
    }
  }
  return adaptWith(message, copy, note)
}
