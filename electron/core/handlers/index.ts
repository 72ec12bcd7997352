import type { CommandName } from '../../../shared/commands/index.ts'
import type { Handlers } from '../call.ts'
import { diagnose } from '../diagnosis/diagnose.ts'
import { follow } from '../diagnosis/follow.ts'
import { captureHandlers } from './captures.ts'
import { connectionHandlers } from './connections.ts'
import { destinationHandlers } from './destinations.ts'
import { historyHandlers } from './history.ts'
import { leaseHandlers } from './leases.ts'
import { messageHandlers } from './messages.ts'
import { savedHandlers } from './saved.ts'
import { transferHandlers } from './transfers.ts'

export const handlers: Handlers<CommandName> = {
  ...connectionHandlers,
  ...destinationHandlers,
  ...messageHandlers,
  ...leaseHandlers,
  ...captureHandlers,
  ...transferHandlers,
  ...historyHandlers,
  ...savedHandlers,
  'diagnose.run': diagnose,
  'diagnose.follow': follow,
}
