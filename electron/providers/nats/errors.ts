import { JetStreamApiError } from '@nats-io/jetstream'
import { errors } from '@nats-io/transport-node'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { linkLost, networkFailure } from '../common/network-errors.ts'

function withCauses(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...withCauses(error.cause)] : [error]
}

function apiFailure(error: JetStreamApiError): Failure {
  const said = `JetStream answered: ${error.message}`
  if (error.status === 404) return new Failure('not-found', said, 'Check the name; it is case-sensitive.')
  if (/exceeds maximum/.test(error.message)) return new Failure('too-large', said, 'Send a smaller message.')
  return new Failure('broker', said, "Check the stream's settings and limits.")
}

export function natsFailure(error: unknown, where: string): Failure {
  const causes = withCauses(error)
  const has = (kind: new (...values: never[]) => Error): boolean => causes.some((cause) => cause instanceof kind)
  const text = errorText(error)
  if (error instanceof JetStreamApiError) return apiFailure(error)
  if (has(errors.AuthorizationError) || has(errors.UserAuthenticationExpiredError)) {
    return new Failure('auth', `${where} refused the login.`, 'Check the user and password, token or credentials file.')
  }
  if (has(errors.PermissionViolationError)) return new Failure('forbidden', text, "Check the user's permissions.")
  if (has(errors.NoRespondersError)) {
    return new Failure('not-found', 'JetStream did not take the request.', 'Check that it is enabled, and its domain.')
  }
  if (has(errors.TimeoutError)) return new Failure('timeout', `${where} did not answer in time.`, 'Try again.')
  if (/max_payload/.test(text)) return new Failure('too-large', text, "Send less, or raise the server's max_payload.")
  if (/does not support 'tls'/.test(text)) {
    return new Failure('tls', `${where} does not offer TLS.`, 'Use nats:// in the URL.')
  }
  if (has(errors.InvalidArgumentError) || has(errors.InvalidSubjectError)) {
    return new Failure('invalid-input', text, 'Correct that, then try again.')
  }
  const network = causes.map((cause) => networkFailure(cause, where)).find(Boolean)
  if (network) return network
  if (/connection refused/.test(text)) {
    return new Failure('unreachable', `${where} refused the connection.`, 'Check the port, and that NATS is running.')
  }
  const isDropped =
    error === undefined || [errors.ConnectionError, errors.ClosedConnectionError, errors.RequestError].some(has)
  return isDropped ? linkLost(where) : new Failure('broker', `${where}: ${text}`, "Check the server's log.")
}
