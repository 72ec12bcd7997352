import type { Place } from '../../shared/commands/define.ts'
import type { Stats } from '../../shared/model/destination.ts'
import { Failure } from '../../shared/model/errors.ts'
import type { Endpoint } from '../providers/contract.ts'
import { type Call, hasAgreed } from './call.ts'
import type { KnownConnection } from './connections/registry.ts'
import type { Session } from './connections/sessions.ts'
import { placeKey } from './destinations/preferences.ts'
import type { Origin } from './payload/trigger-input.ts'
import { isReadOnly } from './policy.ts'

/** A destination that is ready for use. */
export interface Opened extends Session {
  readonly connection: KnownConnection
  readonly endpoint: Endpoint
  readonly origin: Origin
  readonly key: string
}

/** With `mustExist`, no yes creates it: messages moved to a misspelt name are as good as lost. */
export async function openPlace(
  call: Call,
  { connection: reference, destination }: Place,
  { mustExist = false } = {},
): Promise<Opened> {
  const { connections, sessions, agreedNames } = call.services
  if (!destination.trim()) throw new Failure('invalid-input', 'The destination’s name is blank.', 'Name a destination.')
  const connection = connections.find(reference)
  const session = await sessions.get(connection, call)
  const asked = placeKey(connection.id, destination)
  const open = (create: boolean): Promise<Endpoint> => session.link.open(destination, { create }, call)
  const endpoint = await open(agreedNames.has(asked)).catch(async (error: unknown) => {
    if (!(error instanceof Failure) || error.question?.kind !== 'confirm') throw error
    if (error.question.isAbsent && (mustExist || isReadOnly(call.caller, connection))) {
      throw new Failure('not-found', error.message, 'Check the name against the list.')
    }
    if (!hasAgreed(call, error.question.points)) throw error
    const created = await open(true)
    agreedNames.add(asked).add(placeKey(connection.id, created.name))
    return created
  })
  call.checkGrantsOn?.(endpoint.name)
  const key = placeKey(connection.id, endpoint.name)
  return {
    ...session,
    connection,
    endpoint,
    key,
    origin: { provider: connection.provider, destination: endpoint.name },
  }
}

const INSTEAD = {
  receive: ['cannot be received from', 'Peek at it or tail it; to pass its messages on, copy them.'],
  publish: ['cannot be sent to', 'Choose a queue, topic or stream that takes messages.'],
  purge: ['cannot be purged', 'Use the broker’s own tools for that.'],
  webhook: ['has no webhook', 'Choose a topic that delivers over HTTP, or tail this one.'],
  handOver: ['cannot be moved by the broker itself', 'Let Queuelens move the messages.'],
} as const

export function capability<Name extends keyof typeof INSTEAD>(
  { endpoint }: Opened,
  name: Name,
): NonNullable<Endpoint[Name]> {
  const member = endpoint[name]
  if (member) return member
  const [lack, hint] = INSTEAD[name]
  throw new Failure('unsupported', `The ${endpoint.kind} ${endpoint.name} ${lack}.`, hint)
}

/** For work that can go on without counts, as it must for an identity that may not read them. */
export async function statsIfAny(call: Call, { endpoint }: Opened): Promise<Stats> {
  return (await endpoint.stats?.({ thorough: false }, call).catch(() => undefined)) ?? {}
}

export function placeLabel({ connection, endpoint }: Opened): string {
  return `${endpoint.name} on ${connection.name}`
}

export function productionPoints(...places: (Opened | undefined)[]): string[] {
  const production = places.filter((place) => place?.connection.environment === 'production')
  return [...new Set(production.map((place) => `${place?.connection.name} is production.`))]
}
