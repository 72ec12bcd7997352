import type { z } from 'zod'
import { captureCommands } from './captures.ts'
import { connectionCommands } from './connections.ts'
import { targetFile } from './define.ts'
import { destinationCommands } from './destinations.ts'
import { diagnosisCommands } from './diagnosis.ts'
import { historyCommands } from './history.ts'
import { messageCommands } from './messages.ts'
import { transferCommands } from './transfers.ts'
import { watchCommands } from './watches.ts'

export const commands = {
  ...connectionCommands,
  ...destinationCommands,
  ...messageCommands,
  ...captureCommands,
  ...transferCommands,
  ...historyCommands,
  ...watchCommands,
  ...diagnosisCommands,
}

export type CommandName = keyof typeof commands
/** What a caller passes. */
export type CommandInput<Name extends CommandName> = z.input<(typeof commands)[Name]['input']>
/** The same, once defaults are filled in. */
export type ParsedInput<Name extends CommandName> = z.output<(typeof commands)[Name]['input']>
export type CommandOutput<Name extends CommandName> = Exclude<(typeof commands)[Name]['output'], undefined>

export function isCommandName(name: unknown): name is CommandName {
  return typeof name === 'string' && Object.hasOwn(commands, name)
}

export function writesFile(name: CommandName): boolean {
  const { shape } = commands[name].input
  return 'file' in shape && shape.file === targetFile
}
