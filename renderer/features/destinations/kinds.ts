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
