import type { CommandName } from '../../../shared/commands/index.ts'
import type { Handlers } from '../call.ts'
import { diagnose } from '../diagnosis/diagnose.ts'
import { follow } from '../diagnosis/follow.ts'
import { appHandlers } from './app.ts'
import { captureHandlers } from './captures.ts'
import { collectionHandlers } from './collections.ts'
import { connectionHandlers } from './connections.ts'
import { destinationHandlers } from './destinations.ts'
import { filterHandlers } from './filters.ts'
import { historyHandlers } from './history.ts'
import { leaseHandlers } from './leases.ts'
import { messageHandlers } from './messages.ts'
import { transferHandlers } from './transfers.ts'
import { watchHandlers } from './watches.ts'

export const handlers: Handlers<CommandName> = {
  ...appHandlers,
  ...connectionHandlers,
  ...destinationHandlers,
  ...messageHandlers,
  ...leaseHandlers,
  ...captureHandlers,
  ...transferHandlers,
  ...historyHandlers,
  ...filterHandlers,
  ...watchHandlers,
  ...collectionHandlers,
  'diagnose.run': diagnose,
  'diagnose.follow': follow,
}
