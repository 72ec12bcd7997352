import type { Place } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { capability, type Opened, openPlace, statsIfAny } from '../places.ts'

/** Where a message is to go. */
export type Router = (message: Message) => Promise<Opened> | Opened

export function checkedTarget(target: Opened): Opened {
  const { unconfirmed } = capability(target, 'publish')
  if (!unconfirmed) return target
  throw new Failure(
    'unsupported',
    `A move to ${target.endpoint.name} could lose messages. ${unconfirmed}`,
    'Copy them instead.',
  )
}

/** A topic confirms a message even when nobody gets it. An exchange returns one that it cannot route. */
export async function keepsNothing(call: Call, target: Opened): Promise<boolean> {
  const { kind, name, browse, receive } = target.endpoint
  if (browse || receive || kind === 'exchange') return false
  if ((await statsIfAny(call, target)).consumers !== 0) return true
  throw new Failure(
    'unroutable',
    `The ${kind} ${name} has no subscribers, so the messages would be lost.`,
    'Subscribe something first, or copy them.',
  )
}

/** Sends each dead letter back to where it came from. `reference` is how the caller named the source's connection. */
export async function originRouter(call: Call, source: Opened, reference: string): Promise<Router> {
  const feeders = (await source.endpoint.deadLetterSources?.(call).catch(() => undefined)) ?? []
  const targets = new Map<string, Promise<Opened> | Opened>()
  return ({ deadLetter }) => {
    const destination = deadLetter?.origin ?? (feeders.length === 1 ? feeders[0] : undefined)
    if (destination === undefined) {
      const doubt =
        feeders.length > 1 ? `it could be any of ${feeders.join(', ')}` : 'no queue is known to dead-letter here'
      throw new Failure('invalid-input', `The message does not say where it came from, and ${doubt}.`, 'Name a target.')
    }
    const known = targets.get(destination)
    if (known) return known
    const opening = openOrigin(call, { connection: reference, destination }).then((opened) => {
      targets.set(destination, opened)
      return opened
    })
    targets.set(destination, opening)
    return opening
  }
}

async function openOrigin(call: Call, place: Place): Promise<Opened> {
  // It was a real destination, so a broker that cannot say whether it still is needs no question.
  const origin = checkedTarget(await openPlace({ ...call, consent: { confirmed: true } }, place, { mustExist: true }))
  if (!(await keepsNothing(call, origin))) return origin
  throw new Failure(
    'unsupported',
    `It came from the ${origin.endpoint.kind} ${origin.endpoint.name}, which keeps nothing and would give it to every subscriber.`,
    'Name a target, which may be that one.',
  )
}
