import { Failure } from '../../../shared/model/errors.ts'
import { type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { rabbitMqManifest } from '../../../shared/providers/rabbitmq.ts'
import { requireBody } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { eachAccepted, failed } from '../common/results.ts'
import { numberAtMost, readSendFields } from '../common/send-fields.ts'
import type { Publish } from '../contract.ts'
import { adaptFor, carriable } from './adapt.ts'
import type { Broker } from './broker.ts'
import { shortString } from './field-table.ts'
import { CONTENT_HEADER_START_BYTES, encodeProperties, FRAME_OVERHEAD, type Publication } from './frames.ts'

/** A queue is the default exchange with the queue's name as its key. An exchange's key may be left to each message. */
export interface Target {
  readonly exchange: string
  readonly routingKey?: string
}

/** RabbitMQ closes the channel over a longer expiry than ten years. */
const MAX_TTL_MS = 315_360_000_000

function routingKeyFor({ exchange, routingKey }: Target, asked: string | undefined, fallback = ''): string {
  if (exchange === '' && asked && asked !== routingKey) {
    throw invalid(
      'A message sent to a queue has no routing key of its own.',
      'Leave it blank, or send to exchange:NAME.',
    )
  }
  const key = (exchange === '' ? routingKey : asked) ?? routingKey ?? fallback
  shortString(key, 'routing key')
  return key
}

function toPublication({ config }: Broker, target: Target, outgoing: Outgoing, frameMax: number): Publication {
  const fields = readSendFields(outgoing, rabbitMqManifest)
  const userId = fields.get('userId')
  if (userId !== undefined && userId !== config.username) {
    throw invalid(`The user ID "${userId}" is not the signed-in user.`, `Leave it blank, or use "${config.username}".`)
  }
  if (outgoing.headers.some(({ name, type }) => (name === 'CC' || name === 'BCC') && type !== 'list')) {
    throw invalid('RabbitMQ reads the CC and BCC headers as lists of routing keys.', 'Make it a list, or rename it.')
  }
  const properties = encodeProperties({
    contentType: fields.get(PROPERTY.contentType),
    contentEncoding: fields.get(PROPERTY.contentEncoding),
    // A number of no stated width has to be given one.
    headers: outgoing.headers.map((header) =>
      header.type === 'number' ? { ...header, ...carriable(header) } : header,
    ),
    deliveryMode: fields.get(PROPERTY.persistent) === 'false' ? 1 : 2,
    priority: numberAtMost(255, fields, PROPERTY.priority),
    correlationId: outgoing.correlationId,
    replyTo: fields.get(PROPERTY.replyTo),
    expiration: numberAtMost(MAX_TTL_MS, fields, PROPERTY.ttlMs)?.toString(),
    messageId: fields.get('messageId'),
    timestamp: fields.get('timestamp'),
    type: fields.get('type'),
    userId,
    appId: fields.get('appId'),
  })
  if (properties.length + CONTENT_HEADER_START_BYTES + FRAME_OVERHEAD > frameMax) {
    throw new Failure(
      'too-large',
      `The headers do not fit in one frame of ${frameMax} bytes.`,
      'Move the large ones into the body.',
    )
  }
  return {
    exchange: target.exchange,
    routingKey: routingKeyFor(target, fields.get('routingKey'), config.settings.routingKey),
    properties,
    body: requireBody(outgoing.body, rabbitMqManifest),
  }
}

export function createPublish(broker: Broker, name: string, target: Target): Publish {
  const takesKey = target.exchange !== '' && target.routingKey === undefined
  return {
    adapt: (message, sourceProvider) =>
      adaptFor(message, { sourceProvider, takesKey, username: broker.config.username }),
    async send(batch, { signal }) {
      try {
        signal.throwIfAborted()
        const publisher = await broker.publisher(name)
        return await eachAccepted(
          batch,
          (outgoing) => toPublication(broker, target, outgoing, publisher.frameMax),
          (publications) => publisher.publish(publications),
        )
      } catch (error) {
        return batch.map(() => failed(error))
      }
    },
  }
}
