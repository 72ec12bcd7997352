import type { Command } from 'commander'
import type { Place } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { pause } from '../../support/pause.ts'
import { pairs, verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishTransfer } from '../output.ts'
import { say } from '../terminal.ts'
import type { TransferOptions } from '../transfer-options.ts'
import { commonInput, editOf, SET_HELP, TO_HELP, targetOf, withTransfer } from '../transfer-options.ts'

const HAND_OVER_HELP = [
  '--hand-over',
  'let the broker’s own engine move the whole queue, so that it outlives this process',
] as const

export function addTransfers(program: Command, cli: Cli): void {
  const ends = (source: string, target: string, options: TransferOptions): Place & { target: Place } => ({
    connection: cli.connection,
    destination: source,
    target: targetOf(cli, target, options),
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
          ...place,
          ...commonInput(options),
          edit: editOf(options),
          handOver: options.handOver,
          target: target === undefined ? undefined : targetOf(cli, target, options),
        })
        await finishTransfer(cli, report)
        if (options.recheck !== undefined && report.removed > 0) await recheck(cli, place, options.recheck)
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
