import type { Sighting } from '../../../shared/commands/diagnosis.ts'
import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import { Failure, toProblem } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { formatPath } from '../../../shared/model/path.ts'
import type { Call } from '../call.ts'
import { openCapture } from '../captures/open.ts'
import { identity } from '../payload/identity.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import { walk } from '../payload/path.ts'
import { kindOf, textOf } from '../payload/value.ts'
import { type Opened, openPlace, placeLabel } from '../places.ts'
import { look } from '../reading/look.ts'
import { beginRead } from '../reading/read.ts'

const SIGHTINGS = 1_000

export async function follow(
  { id, places, peek }: ParsedInput<'diagnose.follow'>,
  call: Call,
): Promise<CommandOutput<'diagnose.follow'>> {
  const { captures, risks } = call.services
  const notes: string[] = []
  const reachable: Opened[] = []
  // Every question is asked before any place is looked at, so that answering one repeats no receive.
  for (const place of places) {
    const opened = await openPlace(call, place)
    if (!opened.endpoint.browse && opened.endpoint.receive) await risks.check(call, opened)
    reachable.push(opened)
  }
  for (const [index, opened] of reachable.entries()) {
    const capture = await openCapture(call, opened.connection, opened.origin)
    try {
      const read = await beginRead(call, {
        ...(places[index] as (typeof places)[number]),
        capture: capture.id,
        max: peek,
      })
      await look(call, opened, read.tally, { picker: read.picker, onMessages: read.put })
      notes.push(`${placeLabel(opened)}: ${read.finish().summary}`)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      notes.push(`${placeLabel(opened)}: ${toProblem(error).message}`)
    }
  }

  const sightings = new Map<string, Sighting>()
  for (const { id: capture, connection, origin } of captures.ownedBy(call.caller)) {
    const rows = (await captures.worker.call('matching', capture, JSON.stringify(id))).slice(0, SIGHTINGS * 10)
    const copies = new Map<string, number>()
    for await (const batch of captures.read(call.caller, { capture, rows })) {
      for (const [index, message] of batch.messages.entries()) {
        const foundAt = pathOf(id, message, origin)
        if (!foundAt || sightings.size === SIGHTINGS) continue
        const { sentAt, deliveries: receiveCount, position } = message
        // Identical messages in one capture are separate sightings; the same one in two captures is not.
        const same = JSON.stringify([connection.id, origin.destination, identity(message), position])
        const copy = message.id === undefined ? (copies.get(same) ?? 0) + 1 : 1
        copies.set(same, copy)
        sightings.set(`${same}${copy}`, {
          ...{
            connection: connection.name,
            destination: origin.destination,
            capture,
            id: message.id,
            sentAt,
            receiveCount,
            foundAt,
          },
          row: batch.rows[index] as number,
          deadLetterReason: message.deadLetter?.reason,
        })
      }
    }
  }
  const timeline = [...sightings.values()].sort(
    (left, right) => (left.sentAt ?? Number.MAX_VALUE) - (right.sentAt ?? Number.MAX_VALUE),
  )
  return { sightings: timeline, notes: call.services.redactor.value(notes) }
}

/** The id must be a whole value, or a whole word of a text body: r-1 is not r-10. */
function pathOf(id: string, message: Message, lens: Lens): string | undefined {
  const { input, decoded } = new Inspected(message, lens)
  for (const [path, value] of walk(input, 10_000)) {
    if (['string', 'number'].includes(kindOf(value)) && textOf(value) === id) return formatPath(path)
  }
  if (message.key && Buffer.from(id).equals(message.key)) return 'key'
  return !decoded.json && decoded.text?.split(/[^\p{L}\p{N}_@.-]+/u).includes(id) ? 'body' : undefined
}
