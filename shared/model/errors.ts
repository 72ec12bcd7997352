export type ErrorCode =
  | 'invalid-input'
  | 'bad-file'
  | 'not-found'
  | 'unreachable'
  | 'tls'
  | 'auth'
  | 'forbidden'
  | 'throttled'
  | 'timeout'
  | 'unsupported'
  | 'too-large'
  | 'unroutable'
  | 'position-expired'
  | 'lease-void'
  | 'cancelled'
  | 'broker'
  | 'storage'
  | 'internal'
  | 'read-only'
  | 'not-granted'
  | 'needs-consent'

/** What the user must agree to before the same command is sent again. */
export type Question =
  | { readonly kind: 'risk'; readonly deliveryLimit?: number; readonly highestSeen?: number }
  /** `isAbsent`: it is about creating a destination that is known not to exist. */
  | { readonly kind: 'confirm'; readonly points: readonly string[]; readonly isAbsent?: boolean }
  | { readonly kind: 'type-name'; readonly points: readonly string[]; readonly name: string }

export interface Problem {
  readonly code: ErrorCode
  /** The cause. */
  readonly message: string
  /** The next step. */
  readonly hint: string
  readonly question?: Question
  /** The id of the read-only connection that refused. */
  readonly connection?: string
}

export type Result<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly error: Problem }

/** A `Problem` in flight. The dispatcher turns it back into a value. */
export class Failure extends Error implements Problem {
  readonly code: ErrorCode
  readonly hint: string
  readonly question?: Question
  connection?: string

  constructor(code: ErrorCode, message: string, hint: string, question?: Question) {
    super(message)
    this.code = code
    this.hint = hint
    this.question = question
  }

  static from(problem: Problem): Failure {
    const { code, message, hint, question, connection } = problem
    return Object.assign(new Failure(code, message, hint, question), { connection })
  }
}

export function isFailure(error: unknown, ...codes: ErrorCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code)
}

/** Trying again later may work. */
export const PASSING_FAULTS: readonly ErrorCode[] = ['unreachable', 'timeout', 'throttled']

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Failure) {
    const { code, message, hint, question, connection } = error
    return { code, message, hint, ...(question && { question }), ...(connection && { connection }) }
  }
  if (error instanceof Error && error.name === 'AbortError') {
    return { code: 'cancelled', message: 'Cancelled.', hint: 'Run it again to continue.' }
  }
  return { code: 'internal', message: errorText(error), hint: 'Try again, and report it if it happens again.' }
}
