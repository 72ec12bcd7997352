import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { identity } from '../payload/identity.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import type { Opened } from '../places.ts'
import type { Sight } from './sights.ts'

/** A distinct message, as its real consumers have treated it. */
export interface Seen {
  readonly inspected: Inspected
  readonly message: Message
  readonly row?: number
  readonly lookedAt: number
  /** Deliveries to anyone but us, where the broker counts them. */
  readonly deliveries?: number
  readonly wasRedelivered: boolean
}

/** Folds repeated sights of a message into one, and takes our own receives out of its count. */
export function distinctMessages({ services }: Call, opened: Opened, lens: Lens, sights: readonly Sight[]): Seen[] {
  const byIdentity = Map.groupBy(
    sights,
    ({ message }) => `${identity(message)}\n${message.partition ?? ''}\n${message.position ?? ''}`,
  )
  const ours = services.marks.find(
    'received',
    opened.key,
    sights.map(({ message }) => identity(message)),
  )
  return [...byIdentity.values()].flatMap((same) => {
    const copies = twins(same)
    const own = Math.ceil((ours.get(identity((same[0] as Sight).message))?.count ?? 0) / copies.length)
    return copies.map(({ message, row, lookedAt }) => {
      const deliveries = message.deliveries === undefined ? undefined : Math.max(0, message.deliveries - own)
      // A bare flag says only that someone had it before, so it counts only if we had not.
      const wasRedelivered = deliveries === undefined ? message.redelivered === true && own <= 1 : deliveries > 1
      const cleaned = { ...message, deliveries, redelivered: wasRedelivered }
      return { inspected: new Inspected(cleaned, lens), message: cleaned, row, lookedAt, deliveries, wasRedelivered }
    })
  })
}

/** Identical sights within one look are separate messages, unless their counts rise: that is one, coming round again. */
function twins(same: readonly Sight[]): Sight[] {
  const latest = same.toSorted((left, right) => (left.message.deliveries ?? 0) - (right.message.deliveries ?? 0))
  const counts = new Set(same.map(({ message }) => message.deliveries))
  if (counts.size === same.length && same[0]?.message.id !== undefined) return latest.slice(-1)
  return [...Map.groupBy(same, ({ look }) => look).values()].reduce((most, look) =>
    look.length >= most.length ? look : most,
  )
}

export function nameOf({ message, row }: Seen): string {
  return message.id ?? message.position ?? (row === undefined ? '(no id)' : `row ${row + 1}`)
}

/** The first few, and how many more there are. */
export function some(lines: readonly string[]): string[] {
  return lines.length > 10 ? [...lines.slice(0, 10), `… and ${lines.length - 10} more`] : [...lines]
}
