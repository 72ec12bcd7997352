import type { Selection } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { type Call, note } from '../call.ts'
import { collectionFile } from '../files/collections.ts'
import { readMessages } from '../files/import/index.ts'
import { MessageSpool } from '../files/message-spool.ts'
import type { Stored } from '../files/record.ts'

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

export async function withSpool<T>(work: (spool: MessageSpool) => Promise<T>): Promise<T> {
  const spool = new MessageSpool()
  try {
    return await work(spool)
  } finally {
    spool.close()
  }
}
