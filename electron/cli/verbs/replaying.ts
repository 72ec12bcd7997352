import type { Command } from 'commander'
import type { Selection } from '../../../shared/commands/define.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { counted } from '../../core/wording.ts'
import { type ChoiceOptions, pairs, verb, wholeNumber, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishTransfer } from '../output.ts'
import { say, table, writeLines } from '../terminal.ts'
import { commonInput, editOf, SET_HELP, TO_HELP, type TransferOptions, targetOf, withTransfer } from './transfers.ts'

interface ReplayOptions extends TransferOptions {
  readonly from?: string
  readonly collection?: string
  readonly repeat?: number
  readonly keepSpacing?: boolean
  readonly keepEnvelope?: boolean
}

/** Peeks into a capture, for a command that works on captured rows. */
async function peeked(cli: Cli, given: string, { where, max }: ChoiceOptions): Promise<Selection> {
  const { connection } = cli
  const { name: destination } = await cli.run('destinations.open', { connection, destination: given })
  const { capture } = await cli.run('captures.open', { connection, destination })
  const { summary, stopped } = await cli.run('messages.peek', {
    connection,
    destination,
    capture,
    where,
    max: max ?? Number.MAX_SAFE_INTEGER,
  })
  cli.signal.throwIfAborted()
  say(summary, 'dim')
  if (stopped !== 'end' && stopped !== 'max') process.exitCode = 1
  return { capture }
}

export function addReplaying(program: Command, cli: Cli): void {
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

  withChoice(
    verb(
      program,
      'schema <destination>',
      'infer a JSON Schema from peeked messages',
      'queuelens schema -c sandbox hack-it-up-registrations > schema.json',
    ),
    'look at this many (default: 100)',
  ).action(async (destination: string, { where, max = 100 }: ChoiceOptions) =>
    writeLines([await cli.run('captures.inferSchema', { selection: await peeked(cli, destination, { where, max }) })]),
  )

  const collection = verb(
    program,
    'collection',
    'keep named sets of messages to replay',
    'queuelens collection save smoke -c sandbox hack-it-up-registrations --max 5',
  )
  verb(collection, 'ls', 'list collections')
    .alias('list')
    .action(async () => {
      const all = await cli.run('collections.list', {})
      await cli.print(all, () =>
        table(
          ['NAME', 'MESSAGES', 'SAVED'],
          all.map(({ name, count, savedAt }) => [name, count, new Date(savedAt).toISOString()]),
        ),
      )
    })
  withChoice(verb(collection, 'save <name> [destination]', 'save peeked messages, or those in a file'))
    .option('--from <file>', 'a file of any kind that import reads')
    .action(async (name: string, destination: string | undefined, options: ReplayOptions) => {
      const selection = destination === undefined ? undefined : await peeked(cli, destination, options)
      const saved = await cli.run('collections.save', { name, selection, file: options.from })
      await cli.print([saved], () => [`Saved ${counted(saved.count)} as ${name}.`])
    })
  verb(collection, 'share <name> <file>', 'write a collection to a file').action(
    async (name: string, file: string) => void (await cli.run('collections.share', { name, file })),
  )
  verb(collection, 'rm <name>', 'delete a collection')
    .alias('delete')
    .action(async (name: string) => void (await cli.run('collections.delete', { name })))
}
