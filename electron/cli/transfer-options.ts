import type { Command } from 'commander'
import type { Place } from '../../shared/commands/define.ts'
import type { Edit } from '../../shared/commands/transfers.ts'
import type { ChoiceOptions, Pair } from './arguments.ts'
import { positiveNumber, withChoice } from './arguments.ts'
import type { Cli } from './cli.ts'
export interface TransferOptions extends ChoiceOptions {
  readonly to?: string
  readonly rate?: number
  readonly dryRun?: boolean
  readonly handOver?: boolean
  readonly set?: readonly Pair[]
}

export const TO_HELP = ['--to <connection>', 'the target’s connection, where it is another one'] as const
export const SET_HELP = [
  '--set <path=value>',
  'change a field in each copy; {{uuid}}, {{now}} and {{n}} are filled in; repeatable',
] as const

export function withTransfer(command: Command): Command {
  return withChoice(command)
    .option('--rate <n>', 'at most this many messages a second', positiveNumber)
    .option('--dry-run', 'say what would happen, and send nothing')
}

export function commonInput({
  where,
  max,
  rate,
  dryRun,
}: TransferOptions): ChoiceOptions & { perSecond?: number; dryRun?: boolean } {
  return { where, max, perSecond: rate, dryRun }
}

export function editOf({ set }: TransferOptions): Edit | undefined {
  return set && { set: set.map(([path, value]) => ({ path, value })) }
}

export function targetOf(cli: Cli, destination: string, { to }: TransferOptions): Place {
  return { connection: to ?? cli.connection, destination }
}
