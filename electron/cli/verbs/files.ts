import { type Command, Option } from 'commander'
import { counted } from '../../core/wording.ts'
import type { ChoiceOptions } from '../arguments.ts'
import { verb, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { failIfIncomplete, finishTransfer } from '../output.ts'
import { say } from '../terminal.ts'
import type { TransferOptions } from '../transfer-options.ts'
import { commonInput, withTransfer } from '../transfer-options.ts'

export function addFiles(program: Command, cli: Cli): void {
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
        failIfIncomplete(result)
      },
    )

  withTransfer(
    verb(
      program,
      'import <destination> <file>',
      'send the messages in a file, once all of it has been checked',
      'queuelens import -c staging orders saved.ndjson',
    ),
  ).action(async (destination: string, file: string, options: TransferOptions) =>
    finishTransfer(
      cli,
      await cli.run('transfer.replay', { connection: cli.connection, destination, file, ...commonInput(options) }),
    ),
  )
}
