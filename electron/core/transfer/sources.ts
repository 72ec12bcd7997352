import type { Selection } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { type Call, note } from '../call.ts'
import { collectionFile } from '../files/collections.ts'
import { readMessages } from '../files/import/index.ts'
import type { Stored } from '../files/record.ts'
import { compileFilter } from '../filter/match.ts'
import type { Lens } from '../payload/inspected.ts'
import { Inspected } from '../payload/inspected.ts'
import type { Choice } from '../reading/picker.ts'

export interface LocalSource {
  readonly selection?: Selection
  readonly collection?: string
  readonly file?: string
}

/** Messages that are already on this machine. */
export async function* localMessages(
  call: Call,
  { selection, collection, file }: LocalSource,
): AsyncGenerator<Stored[]> {
  if ([selection, collection, file].filter(Boolean).length !== 1) {
    throw new Failure(
      'invalid-input',
      'The messages must come from exactly one source.',
      'Name a file or a collection, or select rows.',
    )
  }
  if (!selection) {
    yield* readMessages(file ?? collectionFile(call.services.home, collection as string), (text) => note(call, text))
    return
  }
  const { captures } = call.services
  const { origin } = captures.get(call.caller, selection.capture)
  for await (const { messages } of captures.read(call.caller, selection))
    yield messages.map((message) => ({ ...origin, message }))
}

/** The whole source is read even past `max`, so that a bad line is still named. */
export async function* chosenLocally(
  call: Call,
  { where, max = Number.POSITIVE_INFINITY, ...source }: LocalSource & Choice,
  format?: Lens['format'],
): AsyncGenerator<Stored[]> {
  const matches = compileFilter(where)
  let room = max
  for await (const batch of localMessages(call, source)) {
    call.signal.throwIfAborted()
    const chosen = batch
      .filter(({ message, ...origin }) => matches?.(new Inspected(message, { ...origin, format })) ?? true)
      .slice(0, room)
    room -= chosen.length
    yield chosen
  }
}
