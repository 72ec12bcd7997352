import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { type Opened, statsIfAny } from '../places.ts'
import type { Picker } from './picker.ts'
import { scan } from './scan.ts'
import type { Tally } from './tally.ts'

export interface LookOptions {
  readonly picker: Picker
  readonly start?: Start
  onMessages(messages: Message[]): Promise<unknown> | unknown
}

/** Reads messages and leaves them where they are: by browsing, or else by receiving and releasing. */
export async function look(
  call: Call,
  opened: Opened,
  tally: Tally,
  { picker, start, onMessages }: LookOptions,
): Promise<void> {
  const { browse, receive, kind, name } = opened.endpoint
  if (!browse && !receive) {
    throw new Failure(
      'unsupported',
      `The ${kind} ${name} keeps no messages to look at.`,
      'Tail it to see them as they pass.',
    )
  }
  if (start && start.kind !== 'earliest' && !browse?.positioned) {
    throw new Failure(
      'unsupported',
      `The ${kind} ${name} has no positions to start from.`,
      'Leave the start out, or filter by sentAt.',
    )
  }
  const [stats] = await Promise.all([statsIfAny(call, opened), browse || call.services.risks.check(call, opened)])
  tally.about = stats.depth
  const deliver = async (messages: readonly Message[]): Promise<void> => {
    const picked = messages.filter(picker.takes)
    if (picked.length > 0) await onMessages(picked)
  }

  if (!browse) {
    const { wanted, filtered } = picker
    return scan(call, opened, tally, {
      wanted,
      filtered,
      streaming: false,
      onBatch: (batch) => deliver(batch.map(({ message }) => message)),
    })
  }
  const max = picker.filtered ? Number.POSITIVE_INFINITY : picker.max
  // The next batch is fetched while this one is written.
  let writing: Promise<void> | undefined
  try {
    for await (const messages of browse.from(start ?? { kind: 'earliest' }, { max, follow: false }, tally)) {
      await writing
      writing = deliver(messages)
      // A failure is met at the next `await writing`; until then it must not count as unhandled.
      writing.catch(() => undefined)
      tally.progress()
      if (picker.wanted() <= 0) break
    }
  } finally {
    await writing
  }
}
