import type { Effect } from '../../shared/commands/define.ts'
import { Failure } from '../../shared/model/errors.ts'
import { LIMITS } from '../../shared/model/limits.ts'
import type { Caller } from './call.ts'
import type { KnownConnection } from './connections/registry.ts'

const REFUSED_WHEN_READ_ONLY: Partial<Record<Effect, string>> = {
  hold: 'holding messages',
  write: 'sending',
  destroy: 'removing messages',
}

export function isReadOnly(caller: Caller, connection: KnownConnection): boolean {
  // People lift read-only mode for their own work, not for an agent that happens to be running.
  const lifted = connection.liftedUntil !== undefined && caller.surface !== 'agent'
  return caller.readOnly || (connection.readOnly && !lifted)
}

export function allow(caller: Caller, connection: KnownConnection, effect: Effect): void {
  const refused = REFUSED_WHEN_READ_ONLY[effect]
  if (!refused || !isReadOnly(caller, connection)) return
  if (caller.readOnly) throw new Failure('read-only', `--read-only refuses ${refused}.`, 'Run it without --read-only.')
  const hints = {
    window: `Lift read-only mode for ${LIMITS.liftMinutes} minutes, or peek instead.`,
    cli: `Lift it for ${LIMITS.liftMinutes} minutes with: queuelens connection lift ${JSON.stringify(connection.name)}`,
    agent: 'Only the user can change that, by editing the connection.',
  }
  throw Failure.from({
    code: 'read-only',
    message: `${connection.name} is read-only, which refuses ${refused}.`,
    hint: hints[caller.surface],
    connection: connection.id,
  })
}
