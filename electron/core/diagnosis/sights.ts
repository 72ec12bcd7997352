import type { ParsedInput } from '../../../shared/commands/index.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { note } from '../call.ts'
import { lookOf } from '../captures/captures.ts'
import { readMessages } from '../files/import/index.ts'
import type { Opened } from '../places.ts'
import { look } from '../reading/look.ts'
import { Picker } from '../reading/picker.ts'
import { Tally } from '../reading/tally.ts'
import { counted } from '../wording.ts'

const MOST_BYTES = 256 * 1024 * 1024
const FILE_LOOK = -1
const PEEK_LOOK = -2

/** One sight of a message. Each read is a `look`, and several looks can see the same message. */
export interface Sight {
  readonly message: Message
  readonly look: number
  readonly row?: number
  readonly lookedAt: number
}

/** Undefined when there was no look at all, which differs from a look that found nothing. */
export async function gatherSights(
  call: Call,
  opened: Opened,
  { capture, file, peek }: ParsedInput<'diagnose.run'>,
  onShortfall: (reason: string) => void,
): Promise<Sight[] | undefined> {
  if (!capture && !file && !peek) return undefined
  const sights: Sight[] = []
  let bytes = 0
  let isFull = false
  /** Says whether there was room for all of them. */
  const add = (batch: readonly Sight[]): boolean => {
    for (const sight of batch) {
      isFull = sights.length === LIMITS.scannedMessages || bytes >= MOST_BYTES
      if (isFull) break
      sights.push(sight)
      bytes += sight.message.body?.length ?? 0
    }
    return !isFull
  }

  if (capture) for await (const batch of captured(call, capture)) if (!add(batch)) break
  if (file) {
    for await (const batch of readMessages(file, (text) => note(call, text))) {
      if (!add(batch.map(({ message }) => ({ message, look: FILE_LOOK, lookedAt: 0 })))) break
    }
  }
  if (peek && !isFull) {
    const full = new AbortController()
    const tally = new Tally({ ...call, signal: AbortSignal.any([call.signal, full.signal]) })
    const lookedAt = Date.now()
    await look(call, opened, tally, {
      picker: new Picker(tally, peek),
      onMessages: (messages) =>
        add(messages.map((message) => ({ message, look: PEEK_LOOK, lookedAt }))) || full.abort(),
    })
    if (tally.shortfall) onShortfall(tally.shortfall.reason)
  }
  if (isFull) onShortfall(`Only the first ${counted(sights.length)} were examined.`)
  return sights
}

async function* captured({ services: { captures }, caller }: Call, id: string): AsyncGenerator<Sight[]> {
  const capture = captures.get(caller, id)
  const kept = Array.from({ length: capture.status.total }, (_, row) => row).filter((row) => !capture.removed.has(row))
  for await (const { rows, messages } of captures.read(caller, { capture: id, rows: kept })) {
    yield rows.map((row, index) => ({ message: messages[index] as Message, row, ...lookOf(capture, row) }))
  }
}
