import { AuthenticationError, NetworkError, ProtocolError, TimeoutError } from '@platformatic/kafka'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { positionExpired } from '../common/log-reading.ts'
import { linkLost, networkFailure, noAnswer } from '../common/network-errors.ts'

/** The client wraps errors in several layers. This is all of them, outermost first. */
function layersOf(error: unknown): unknown[] {
  if (!(error instanceof Error)) return []
  const inner: unknown[] = 'errors' in error && Array.isArray(error.errors) ? error.errors : [error.cause]
  return [error, ...inner.flatMap(layersOf)]
}

function protocolFailure(error: ProtocolError): Failure {
  const id = String(error.apiId)
  const said = `Kafka answered ${id}: ${error.message}`
  if (id.endsWith('AUTHORIZATION_FAILED')) return new Failure('forbidden', said, "Check the user's ACLs.")
  if (/^(UNKNOWN_TOPIC|INVALID_TOPIC)/.test(id)) {
    return new Failure('not-found', 'Kafka has no such topic.', 'Check the name; it is case-sensitive.')
  }
  if (id === 'OFFSET_OUT_OF_RANGE') return positionExpired('Retention removed records before they could be read.')
  if (/TOO_LARGE$/.test(id)) {
    return new Failure('too-large', said, "Send a smaller record, or raise the topic's max.message.bytes.")
  }
  if (/^(INVALID_RECORD|CORRUPT_MESSAGE|INVALID_TIMESTAMP)$/.test(id)) {
    return new Failure('invalid-input', said, 'A compacted topic needs a key, and a topic may limit timestamps.')
  }
  // The record may be in the log after either of these.
  if (/^(REQUEST_TIMED_OUT|NOT_ENOUGH_REPLICAS_AFTER_APPEND)$/.test(id)) {
    return new Failure('timeout', said, 'Look at the topic before trying again.')
  }
  if (error.canRetry) return new Failure('unreachable', said, 'The cluster is changing. Try again in a moment.')
  return new Failure('broker', said, "Check the broker's log.")
}

export function kafkaFailure(error: unknown, where: string): Failure {
  const layers = layersOf(error)
  const network = layers.map((layer) => networkFailure(layer, where)).findLast(Boolean)
  if (network) return network
  if (layers.some((layer) => layer instanceof AuthenticationError)) {
    return new Failure('auth', `${where} refused the login.`, 'Check the user, the password and the SASL mechanism.')
  }
  const refusal = layers.find((layer) => layer instanceof ProtocolError)
  if (refusal) return protocolFailure(refusal)
  if (layers.some((layer) => errorText(layer).includes('requires TLS'))) {
    return new Failure('tls', `${where} requires TLS.`, 'Use kafkas:// in the URL.')
  }
  if (layers.some((layer) => layer instanceof TimeoutError)) return noAnswer(where)
  if (error instanceof NetworkError) return linkLost(where)
  return new Failure('broker', `The answer of ${where} cannot be read: ${errorText(error)}`, 'Check that it is Kafka.')
}
