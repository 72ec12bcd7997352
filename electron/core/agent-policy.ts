import type { Place } from '../../shared/commands/define.ts'
import type { CommandName, ParsedInput } from '../../shared/commands/index.ts'
import type { AgentAccess, Permission } from '../../shared/model/connection.ts'
import { Failure } from '../../shared/model/errors.ts'
import { LIMITS } from '../../shared/model/limits.ts'
import type { Call } from './call.ts'
import { byIdOrName } from './connections/registry.ts'

interface Need {
  readonly permission: Permission
  readonly connection: string
  /** Absent where any pattern will do, because the answer is filtered. */
  readonly destination?: string
}

type Needs<Name extends CommandName> = (input: ParsedInput<Name>, call: Call) => Need[] | undefined

function onLeases(leases: readonly string[], permission: Permission, { services, caller }: Call): Need[] {
  return services.leases.placesOf(caller, leases).map(({ connection, endpoint }) => ({
    permission,
    connection: connection.id,
    destination: endpoint.name,
  }))
}

function toRead({ connection, destination, max }: Place & { max?: number }, permission: Permission): Need[] {
  if (max !== undefined && max <= LIMITS.agentMessages) return [{ permission, connection, destination }]
  throw new Failure('too-large', `An agent reads at most ${LIMITS.agentMessages} messages at a time.`, 'Ask for fewer.')
}

/** Everything an agent can run. A command that is not here, or whose rule gives undefined, is refused. */
const RULES: { readonly [Name in CommandName]?: Needs<Name> } = {
  'connections.list': () => [],
  'destinations.list': ({ connection }) => [{ permission: 'list', connection }],
  'destinations.stats': ({ connection, destinations }) => [
    { permission: 'list', connection },
    ...destinations.map((destination): Need => ({ permission: 'list', connection, destination })),
  ],
  'destinations.describe': (place) => [{ ...place, permission: 'list' }],
  'diagnose.run': (input) =>
    input.file || input.capture
      ? undefined
      : [{ ...input, permission: 'diagnose' }, ...(input.peek ? [{ ...input, permission: 'peek' } as const] : [])],
  'messages.peek': (input) => (input.includeHandles ? undefined : toRead(input, 'peek')),
  'messages.receive': (input) =>
    input.includeHandles || input.autoExtend || input.afterwards !== 'hold' ? undefined : toRead(input, 'receive'),
  'messages.send': (input) => [{ ...input, permission: 'publish' }],
  'leases.settle': ({ leases, outcome }, call) =>
    onLeases(leases, outcome === 'release' ? 'receive' : 'acknowledge', call),
  'leases.extend': ({ leases, autoExtend }, call) => (autoExtend ? undefined : onLeases(leases, 'receive', call)),
}

export function isGranted({ enabled, grants }: AgentAccess, permission: Permission, destination?: string): boolean {
  return (
    enabled &&
    grants.some(
      (grant) => grant.permission === permission && (destination === undefined || fits(destination, grant.pattern)),
    )
  )
}

/** Gives the check to repeat on each name that the command opens. */
export function checkGrants<Name extends CommandName>(
  name: Name,
  input: ParsedInput<Name>,
  call: Call,
): (name: string) => void {
  const needs = (RULES[name] as Needs<Name> | undefined)?.(input, call)
  if (!needs) throw new Failure('not-granted', 'Agents cannot do that.', 'Ask the user to do it in Queuelens.')
  checkNeeds(needs, call)
  return (destination) =>
    checkNeeds(
      needs.map((need) => ({ ...need, destination })),
      call,
    )
}

function checkNeeds(needs: readonly Need[], call: Call): void {
  const connections = call.services.connections.all()
  for (const { permission, connection: reference, destination } of needs) {
    const connection = byIdOrName(connections, reference)
    if (connection && isGranted(connection.agents, permission, destination)) continue
    throw new Failure(
      'not-granted',
      `"${permission}" is not granted on ${destination === undefined ? '' : `${destination} of `}${reference}.`,
      'Only the user can grant it, in the window or with "queuelens connection grant".',
    )
  }
}

/** `*` stands for any text, slashes and dots included; nothing else is special. */
function fits(name: string, pattern: string): boolean {
  const [first = '', ...pieces] = pattern.split('*')
  const last = pieces.pop()
  if (last === undefined) return name === pattern
  if (!name.startsWith(first)) return false
  let at = first.length
  for (const piece of pieces) {
    const found = name.indexOf(piece, at)
    if (found < 0) return false
    at = found + piece.length
  }
  return name.length - last.length >= at && name.endsWith(last)
}
