import type { Effect, Place } from '../../shared/commands/define.ts'
import {
  type CommandName,
  type CommandOutput,
  commands,
  isCommandName,
  type ParsedInput,
} from '../../shared/commands/index.ts'
import { Failure, type Result, toProblem } from '../../shared/model/errors.ts'
import { checkGrants } from './agent-policy.ts'
import type { Call, Handler } from './call.ts'
import { handlers } from './handlers/index.ts'
import { recordInAudit } from './history/audit.ts'
import { allow } from './policy.ts'

/** The members by which any command names what it acts on. */
export interface Addressed {
  readonly connection?: string
  readonly destination?: string
  readonly target?: Place
  readonly dryRun?: boolean
}

/** Parse, policy, run, redact, audit: the one way into the core. */
export async function dispatch<Name extends CommandName>(
  name: Name,
  given: unknown,
  call: Call,
): Promise<Result<CommandOutput<Name>>> {
  let input: ParsedInput<Name> | undefined
  let result: Result<CommandOutput<Name>>
  try {
    input = parse(name, given)
    const checkGrantsOn = call.caller.surface === 'agent' ? checkGrants(name, input, call) : undefined
    checkMode(commands[name].effect, input as Addressed, call)
    const handler: Handler<Name> = handlers[name]
    result = { ok: true, value: await handler(input, { ...call, checkGrantsOn }) }
  } catch (error) {
    result = { ok: false, error: call.services.redactor.value(toProblem(error)) }
  }
  if (isCommandName(name)) recordInAudit(call, name, (input ?? {}) as Addressed, result)
  return result
}

function parse<Name extends CommandName>(name: Name, given: unknown): ParsedInput<Name> {
  if (!isCommandName(name)) throw new Failure('invalid-input', 'There is no such command.', 'Check its name.')
  const result = commands[name].input.safeParse(given)
  if (result.success) return result.data as ParsedInput<Name>
  const problems = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  )
  throw new Failure('invalid-input', `${problems.join('; ')}.`, 'Correct the value and try again.')
}

/** A command that finds its connection some other way, through a lease or a journal entry, calls `allow` itself. */
function checkMode(effect: Effect, { connection, target, dryRun }: Addressed, { caller, services }: Call): void {
  if (effect === 'local' || dryRun) return
  if (connection) allow(caller, services.connections.find(connection), effect)
  if (target) allow(caller, services.connections.find(target.connection), 'write')
}
