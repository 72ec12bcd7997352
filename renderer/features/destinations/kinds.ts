import { Inbox, type LucideIcon, Mailbox, Megaphone, Radio, ScrollText, Split } from 'lucide-react'
import type { DestinationKind } from '../../../shared/model/destination.ts'

export const kindIcons: Readonly<Record<DestinationKind, LucideIcon>> = {
  queue: Inbox,
  topic: Megaphone,
  exchange: Split,
  stream: ScrollText,
  subscription: Mailbox,
  feed: Radio,
}

/** What a destination's depth counts. A log keeps what has been read, so there it is no backlog. */
export function depthLabel(kind: DestinationKind): string {
  return kind === 'stream' ? 'Stored' : 'Waiting'
}
