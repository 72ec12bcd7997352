import type { Consent, CoreEvent, Progress } from '../../shared/commands/events.ts'
import type { Surface } from '../../shared/commands/history.ts'
import type { CommandName, CommandOutput, ParsedInput } from '../../shared/commands/index.ts'
import { Failure } from '../../shared/model/errors.ts'
import type { Services } from './services.ts'

/** A window, a CLI run or an agent. */
export interface Caller {
  readonly surface: Surface
  readonly readOnly: boolean
  notify(event: CoreEvent): void
}

/** One run of one command. */
export interface Call {
  readonly services: Services
  readonly caller: Caller
  readonly signal: AbortSignal
  readonly consent: Consent
  /** For an agent: a name that it was granted may turn out to stand for a destination that it was not. */
  checkGrantsOn?(canonicalName: string): void
  report(progress: Progress): void
  write(lines: readonly string[]): Promise<void>
}

export type Handler<Name extends CommandName> = (
  input: ParsedInput<Name>,
  call: Call,
) => Promise<CommandOutput<Name>> | CommandOutput<Name>

export type Handlers<Names extends CommandName> = { readonly [Name in Names]: Handler<Name> }

export type HandlersOf<Prefix extends string> = Handlers<Extract<CommandName, `${Prefix}.${string}`>>

/** For work that must finish even after a cancel: settling, and cleaning up. */
export const UNCANCELLED = { signal: new AbortController().signal }

export function note(call: Call, text: string): void {
  call.report({ type: 'note', text })
}

/** A yes covers only what was named with its question. */
export function hasAgreed({ consent }: Call, points: readonly string[]): boolean {
  return consent.confirmed === true || points.every((point) => consent.agreed?.includes(point))
}

export function confirm(call: Call, message: string, points: readonly string[]): void {
  if (hasAgreed(call, points)) return
  throw new Failure('needs-consent', message, 'Confirm to go on.', { kind: 'confirm', points })
}
