import type { Progress } from '../../../shared/commands/events.ts'
import type { ReadSummary } from '../../../shared/commands/messages.ts'
import type { Tick } from '../../../shared/commands/watches.ts'
import type { SubscriptionState, WebhookRequest } from '../../../shared/model/webhook.ts'

export type ReadCommand = 'messages.peek' | 'messages.receive' | 'messages.tail' | 'watches.run' | 'webhook.listen'

/** What the last read reported. The lists have the newest first. */
export interface ReadLog {
  readonly command?: ReadCommand
  readonly options?: object
  readonly summary?: ReadSummary
  readonly listening?: { readonly url?: string }
  readonly subscription?: SubscriptionState
  readonly notes: readonly string[]
  readonly ticks: readonly Tick[]
  readonly requests: readonly WebhookRequest[]
}

export const EMPTY_LOG: ReadLog = { notes: [], ticks: [], requests: [] }
const KEPT_ENTRIES = 500

export function afterProgress(log: ReadLog, progress: Progress): Partial<ReadLog> {
  const prepend = <Entry>(entry: Entry, list: readonly Entry[]) => [entry, ...list].slice(0, KEPT_ENTRIES)
  switch (progress.type) {
    case 'note':
      return { notes: prepend(progress.text, log.notes) }
    case 'tick':
      return { ticks: prepend(progress.tick, log.ticks) }
    case 'request':
      return { requests: prepend(progress.request, log.requests) }
    case 'listening':
      return { listening: { url: progress.url } }
    case 'subscription':
      return { subscription: progress.state }
    default:
      return log
  }
}
