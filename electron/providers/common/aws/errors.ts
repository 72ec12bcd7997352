import { errorText, Failure } from '../../../../shared/model/errors.ts'
import { networkFailure, noAnswer } from '../network-errors.ts'

export interface CallContext {
  /** The IAM action, such as `sqs:ReceiveMessage`. */
  readonly action: string
  readonly host: string
  readonly region: string
  /** The profile that the credentials come from, unless they were typed in. */
  readonly profile?: string
}

function signInFailure(name: string, text: string, { profile, region }: CallContext): Failure | undefined {
  const login = `aws sso login --profile ${profile}`
  if (/ProviderError$/.test(name) && /\bsso\b|token is expired/i.test(text)) {
    return new Failure('auth', `The SSO login of profile ${profile} has expired.`, `Run "${login}", then try again.`)
  }
  if (/ProviderError$/.test(name)) {
    const hint = 'Give the connection an access key or a profile, or run "aws configure".'
    return new Failure('auth', `No AWS credentials were found: ${text}`, hint)
  }
  if (/ExpiredToken|TokenRefreshRequired/.test(name)) {
    const hint = profile
      ? `Renew it (for SSO, run "${login}"), then try again.`
      : 'Get new keys with "aws sts get-session-token" or from your access portal, and put them in the connection.'
    return new Failure('auth', 'The AWS session token has expired.', hint)
  }
  // The text of a signature error repeats the request's headers, session token included, so it is not passed on.
  if (/InvalidClientTokenId|UnrecognizedClient|Signature|InvalidSecurity|InvalidAccessKeyId|AuthFailure/.test(name)) {
    const hint = `Check the access key, secret and session token, this computer's clock, and that ${region} is enabled.`
    return new Failure('auth', `AWS did not accept the credentials (${name}).`, hint)
  }
  return undefined
}

/** Translates an error's name and text, from a thrown error or from one entry of a batch. */
export function serviceFailure(name: string, text: string, context: CallContext): Failure {
  const { action, region } = context
  const signIn = signInFailure(name, text, context)
  if (signIn) return signIn
  // AWS repeats the handle in these, so their text is not passed on either.
  if (/ReceiptHandleIsInvalid|MessageNotInflight/.test(name) || /receipt ?handle/i.test(text)) {
    return new Failure('lease-void', 'SQS no longer accepts the handle of that receive.', 'Receive the message again.')
  }
  if (/^KMS/i.test(name)) {
    return new Failure(
      'forbidden',
      `The encryption key cannot be used: ${text}`,
      'Allow kms:Decrypt and kms:GenerateDataKey on it.',
    )
  }
  if (/AccessDenied|AuthorizationError/.test(name)) {
    return new Failure(
      'forbidden',
      `This identity may not call ${action}. ${text}`,
      `Allow ${action} in its IAM policy.`,
    )
  }
  if (/QueueDoesNotExist|NonExistentQueue|NotFound/.test(name)) {
    return new Failure('not-found', `Not found in ${region}: ${text}`, 'Check the name, the region and the account.')
  }
  if (/Throttl|OverLimit|ThroughputExceeded|^LimitExceeded|PurgeQueueInProgress/.test(name)) {
    return new Failure('throttled', `AWS is limiting ${action}: ${text}`, 'Wait a minute, then try again.')
  }
  if (/^(Invalid|Missing|Validation|ParameterValue)/.test(name)) {
    return new Failure('invalid-input', `AWS refused ${action}: ${text}`, 'Correct that value and try again.')
  }
  return new Failure('broker', `${action} failed with ${name}: ${text}`, 'Check the endpoint, then try again.')
}

export function awsFailure(error: unknown, context: CallContext): Failure {
  const name = error instanceof Error ? error.name : 'Error'
  return (
    networkFailure(error, context.host) ??
    (name === 'TimeoutError' ? noAnswer(context.host) : serviceFailure(name, errorText(error), context))
  )
}
