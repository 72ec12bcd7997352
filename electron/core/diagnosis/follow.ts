import type { Place } from '../../../shared/commands/define.ts'
import type { Sighting } from '../../../shared/commands/diagnosis.ts'
import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { formatPath } from '../../../shared/model/path.ts'
import type { Call } from '../call.ts'
import { isFrom } from '../captures/captures.ts'
import { openCapture } from '../captures/open.ts'
import { identity } from '../payload/identity.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import { walk } from '../payload/path.ts'
import { kindOf, textOf } from '../payload/value.ts'
import { type Opened, openPlace, placeLabel } from '../places.ts'
import { lensFor } from '../reading/lens.ts'
import { look } from '../reading/look.ts'
import { beginRead } from '../reading/read.ts'
import { counted } from '../wording.ts'

const SIGHTINGS = 1_000

export async function follow(
  { id, places, peek }: ParsedInput<'diagnose.follow'>,
  call: Call,
): Promise<CommandOutput<'diagnose.follow'>> {
  const notes = await captureEach(call, places, peek)
  const sightings = new Map<string, Sighting>()
  for await (const [key, sighting] of sightingsOf(call, id)) {
    if (sightings.size === SIGHTINGS && !sightings.has(key)) {
      notes.push(`Only the first ${counted(SIGHTINGS, 'sighting')} are shown.`)
      break
    }
    sightings.set(key, sighting)
  }
  const timeline = [...sightings.values()].sort(
    (left, right) => (left.sentAt ?? Number.MAX_VALUE) - (right.sentAt ?? Number.MAX_VALUE),
  )
  return { sightings: timeline, notes: call.services.redactor.value(notes) }
}

/** Peeks at each place into a capture, and says how far each look got. */
async function captureEach(call: Call, places: readonly Place[], max: number): Promise<string[]> {
  const reachable = new Map<Place, Opened>()
  // Every question is asked before any place is looked at, so that answering one repeats no receive.
  for (const place of places) {
    const opened = await openPlace(call, place)
    if (!opened.endpoint.browse && opened.endpoint.receive) await call.services.risks.check(call, opened)
    reachable.set(place, opened)
  }
  const notes: string[] = []
  for (const [place, opened] of reachable) {
    const capture = await freshCapture(call, opened)
    try {
      const read = await beginRead(call, { ...place, capture, max })
      await look(call, opened, read.tally, { picker: read.picker, onMessages: read.put })
      notes.push(`${placeLabel(opened)}: ${read.finish().summary}`)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      notes.push(`${placeLabel(opened)}: ${error.message}`)
    }
  }
  return notes
}

/** Takes the place of an earlier follow's, whose messages may have gone since. */
async function freshCapture(call: Call, opened: Opened): Promise<string> {
  const { captures } = call.services
  for (const earlier of captures.ownedBy(call.caller))
    if (earlier.isFollowed && isFrom(earlier, opened)) await captures.close(earlier)
  const capture = await openCapture(call, opened.connection, opened.origin)
  capture.isFollowed = true
  return capture.id
}

/** Identical messages in one capture have keys of their own; the same message in two captures has one key. */
async function* sightingsOf(call: Call, id: string): AsyncGenerator<[key: string, sighting: Sighting]> {
  const { captures } = call.services
  for (const capture of captures.ownedBy(call.caller)) {
    const { connection, origin } = capture
    const lens = lensFor(call, capture)
    const rows = await captures.worker.call('matching', capture.id, JSON.stringify(id))
    const copies = new Map<string, number>()
    for await (const batch of captures.read(call.caller, { capture: capture.id, rows })) {
      for (const [index, message] of batch.messages.entries()) {
        const foundAt = pathOf(id, message, lens)
        if (!foundAt) continue
        const same = JSON.stringify([connection.id, origin.destination, identity(message), message.position])
        const copy = message.id === undefined ? (copies.get(same) ?? 0) + 1 : 1
        copies.set(same, copy)
        yield [
          `${same}${copy}`,
          {
            connection: connection.name,
            destination: origin.destination,
            capture: capture.id,
            row: batch.rows[index] as number,
            id: message.id,
            sentAt: message.sentAt,
            receiveCount: message.deliveries,
            deadLetterReason: message.deadLetter?.reason,
            foundAt,
          },
        ]
      }
    }
  }
}

/** The id must be a whole value, or a whole word of a text body: r-1 is not r-10. */
function pathOf(id: string, message: Message, lens: Lens): string | undefined {
  const { input, decoded } = new Inspected(message, lens)
  for (const [path, value] of walk(input, 10_000)) {
    if (['string', 'number'].includes(kindOf(value)) && textOf(value) === id) return formatPath(path)
  }
  if (message.key && Buffer.from(id).equals(message.key)) return 'key'
  const words = decoded.json ? [] : (decoded.text?.split(/\.?(?:[^\p{L}\p{N}_@.-]+|$)/u) ?? [])
  return words.includes(id) ? 'body' : undefined
}
