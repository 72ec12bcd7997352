import { type Command, Option } from 'commander'
import type { Place } from '../../../shared/commands/define.ts'
import type { Edit } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { counted } from '../../core/wording.ts'
import { pause } from '../../support/pause.ts'
import { type ChoiceOptions, type Pair, pairs, positiveNumber, verb, wholeNumber, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishTransfer } from '../output.ts'
import { say } from '../terminal.ts'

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
const HAND_OVER_HELP = [
  '--hand-over',
  'let the broker’s own engine move the whole queue, so that it outlives this process',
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

export function addTransfers(program: Command, cli: Cli): void {
  const ends = (source: string, target: string, options: TransferOptions): Place & { target: Place } => ({
    ...{ connection: cli.connection, destination: source, target: targetOf(cli, target, options) },
    ...commonInput(options),
  })

  withTransfer(
    verb(
      program,
      'move <source> <target>',
      'move messages; each is removed only once the target has confirmed it',
      `queuelens move -c amqp://localhost orders parked --where 'json.state = "stuck"' --dry-run`,
      'queuelens move -c old-broker orders orders --to new-broker --rate 200',
    ),
  )
    .option(...TO_HELP)
    .option(...HAND_OVER_HELP)
    .action(async (source: string, target: string, options: TransferOptions) =>
      finishTransfer(
        cli,
        await cli.run('transfer.move', { ...ends(source, target, options), handOver: options.handOver }),
      ),
    )

  withTransfer(
    verb(
      program,
      'copy <source> <target>',
      'copy messages, and leave the originals',
      'queuelens copy -c prod orders orders --to staging --max 20',
    ),
  )
    .option(...TO_HELP)
    .action(async (source: string, target: string, options: TransferOptions) =>
      finishTransfer(cli, await cli.run('transfer.copy', ends(source, target, options))),
    )

  withTransfer(
    verb(
      program,
      'redrive <source> [target]',
      'return dead letters to where they came from',
      `queuelens redrive -c sandbox hack-it-up-registrations-dlq --where 'json.eventId = "hack-26"'`,
      'queuelens redrive -c sqs orders-dlq --set json.schemaVersion=2 --recheck 60',
    ),
  )
    .option(...TO_HELP)
    .option(...SET_HELP, pairs)
    .option(...HAND_OVER_HELP)
    .option('--recheck <seconds>', 'wait this long afterwards, and then show which died again', wholeNumber)
    .action(
      async (destination: string, target: string | undefined, options: TransferOptions & { recheck?: number }) => {
        const place = { connection: cli.connection, destination }
        if (options.to && !target)
          throw new Failure('invalid-input', '--to needs a target.', 'Name it after the source.')
        const report = await cli.run('transfer.redrive', {
          ...{ ...place, ...commonInput(options), edit: editOf(options), handOver: options.handOver },
          target: target === undefined ? undefined : targetOf(cli, target, options),
        })
        await finishTransfer(cli, report)
        if (options.recheck !== undefined && report.removed > 0) await recheck(cli, place, options.recheck)
      },
    )

  verb(
    program,
    'purge <destination>',
    'delete every message; this cannot be undone',
    'queuelens purge -c amqp://localhost orders',
  )
    .option('--dry-run', 'say how many it would delete')
    .action(async (destination: string, { dryRun }: TransferOptions) => {
      const result = await cli.run('destinations.purge', { connection: cli.connection, destination, dryRun })
      const amount = result.about === undefined ? '' : `: about ${counted(result.about)}`
      await cli.print([result], () => [`${dryRun ? 'Would purge' : 'Purged'} ${destination}${amount}.`])
    })

  withChoice(
    verb(
      program,
      'export <destination> <file>',
      'write messages to a file, and leave them in the queue',
      'queuelens export -c sandbox hack-it-up-registrations saved.ndjson',
    ),
  )
    .addOption(
      new Option('--format <format>', 'by default, csv for a .csv file and otherwise the lossless ndjson').choices([
        'ndjson',
        'csv',
      ]),
    )
    .action(
      async (
        destination: string,
        file: string,
        { where, max, format }: ChoiceOptions & { format?: 'ndjson' | 'csv' },
      ) => {
        const input = {
          connection: cli.connection,
          destination,
          file,
          where,
          max,
          format: format ?? (/\.csv$/i.test(file) ? 'csv' : 'ndjson'),
        }
        const result = await cli.run('transfer.export', input)
        if (cli.options.json) await cli.print([result], () => [])
        say(`Exported ${counted(result.delivered)} to ${file}. ${result.summary}`)
        if (result.stopped !== 'end' && result.stopped !== 'max') process.exitCode = 1
      },
    )
}

async function recheck(cli: Cli, place: Place, seconds: number): Promise<void> {
  say(`Waiting ${seconds} s to see whether any die again.`, 'dim')
  await pause(seconds * 1_000, cli.signal)
  const { findings } = await cli.run('diagnose.run', { ...place, peek: LIMITS.scannedMessages })
  const finding = findings.find(({ check }) => check === 'died-again')
  await cli.print(finding ? [finding] : [], () =>
    finding ? [`${finding.title}:`, ...finding.evidence, finding.nextStep] : ['None has died again so far.'],
  )
  if (finding) process.exitCode = 1
}
