import type { Command } from 'commander'
import { Failure } from '../../../shared/model/errors.ts'
import { pairs, verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishTransfer } from '../output.ts'
import { peeked } from '../peeked.ts'
import type { TransferOptions } from '../transfer-options.ts'
import { commonInput, editOf, SET_HELP, TO_HELP, targetOf, withTransfer } from '../transfer-options.ts'

interface ReplayOptions extends TransferOptions {
  readonly from?: string
  readonly collection?: string
  readonly repeat?: number
  readonly keepSpacing?: boolean
  readonly keepEnvelope?: boolean
}

export function addReplay(program: Command, cli: Cli): void {
  withTransfer(
    verb(
      program,
      'replay <source> [target]',
      'send copies, edited or not; with --from or --collection, name only the target',
      `queuelens replay -c sandbox hack-it-up-registrations hack-it-up-registrations --max 5 --set 'json.registrationId={{uuid}}'`,
      'queuelens replay -c staging registrations --collection smoke --repeat 10 --rate 5',
    ),
  )
    .option(...TO_HELP)
    .option('--from <file>', 'take the messages from a file of any kind that import reads')
    .option('--collection <name>', 'take the messages from a saved collection')
    .option(...SET_HELP, pairs)
    .option('--repeat <n>', 'send the whole set this many times', wholeNumber)
    .option('--keep-spacing', 'send them as far apart as they were first sent')
    .option('--keep-envelope', 'send an SNS envelope to a topic as it is, and not the message inside it')
    .action(async (source: string, target: string | undefined, options: ReplayOptions) => {
      const { from: file, collection, repeat, keepSpacing, keepEnvelope } = options
      const isLocal = file !== undefined || collection !== undefined
      if (isLocal === (target !== undefined)) {
        throw new Failure(
          'invalid-input',
          'Replay takes a source and a target, or else only a target with --from or --collection.',
          'See "queuelens help replay".',
        )
      }
      const place = targetOf(cli, target ?? source, options)
      // A wrong target should fail before the source has been looked at.
      await cli.run('destinations.open', place)
      const from = isLocal ? { file, collection } : { selection: await peeked(cli, source, options), where: undefined }
      const input = {
        ...place,
        ...commonInput(options),
        ...from,
        edit: editOf(options),
        repeat,
        keepSpacing,
        keepEnvelope,
      }
      await finishTransfer(cli, await cli.run('transfer.replay', input))
    })
}
