import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { type Call, confirm, note } from '../call.ts'
import { type Opened, placeLabel, productionPoints } from '../places.ts'

export interface Deletion {
  /** Such as "3 messages". */
  readonly what: string
  readonly bytes?: number
  /** We could not read the whole payload of one of them. */
  readonly isUnreadable?: boolean
  /** The caller spelled the delete out, as with `--then ack`; so a missing journal is said, and not asked about. */
  readonly explicit: boolean
}

/** Call it with messages just before acknowledging them. */
export type KeepForUndo = (messages: readonly Message[]) => void

/** Asks whatever must be asked before a delete, and readies the journal for it. */
export async function prepareDelete(
  call: Call,
  opened: Opened,
  { what, bytes, isUnreadable, explicit }: Deletion,
): Promise<KeepForUndo> {
  const { journal } = call.services
  const obstacle = await journal.obstacle(opened, bytes)
  const flaw = obstacle ?? (isUnreadable ? 'the payload cannot be read, so it cannot be kept' : undefined)
  const { publish, fedBy } = opened.endpoint
  const undo =
    publish || fedBy
      ? 'It can be undone from the journal.'
      : 'The journal keeps a copy, but that can only be sent elsewhere.'
  const finality = flaw ? `It cannot be undone: ${flaw}.` : undo
  const production = productionPoints(opened)
  // An agent has nobody to ask: the user's grant is its yes.
  if (call.caller.surface !== 'agent' && (production.length > 0 || (flaw && !explicit))) {
    confirm(call, `Delete ${what} from ${placeLabel(opened)}?`, [...production, finality])
  }
  if (obstacle) {
    if (explicit) note(call, `This delete cannot be undone: ${obstacle}.`)
    return () => undefined
  }

  const writer = await journal.begin(opened)
  let isFull = false
  return (messages) => {
    try {
      if (!isFull) writer.write(messages)
    } catch (error) {
      if (!(error instanceof Failure && error.code === 'too-large' && call.consent.confirmed)) throw error
      isFull = true
      note(call, error.message)
    }
  }
}
