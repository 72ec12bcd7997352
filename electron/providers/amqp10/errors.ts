import { Failure } from '../../../shared/model/errors.ts'

export interface AmqpCondition {
  readonly condition?: string
  readonly description?: string
}

/** What the error on a detach, an end or a rejection means for the user. */
export function conditionFailure({ condition = '', description }: AmqpCondition): Failure {
  const said = `The broker answered: ${description || condition || 'no reason given'}`
  if (/not-found|resource-deleted/.test(condition)) return new Failure('not-found', said, 'Check the address.')
  if (/unauthorized|not-allowed|resource-locked/.test(condition)) {
    return new Failure('forbidden', said, "Check the user's permissions on this address.")
  }
  if (/message-size/.test(condition)) return new Failure('too-large', said, 'Send a smaller message.')
  if (/server-busy|resource-limit/.test(condition)) return new Failure('throttled', said, 'Wait, then try again.')
  if (/lock-lost/.test(condition)) {
    return new Failure('lease-void', 'The lock on the message has lapsed.', 'Receive the message again.')
  }
  if (/forced/.test(condition)) return new Failure('unreachable', said, 'Try again.')
  return new Failure('broker', said, "Check the address, and the broker's log.")
}
