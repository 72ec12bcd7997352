import type { Command } from 'commander'
import { isoTime } from '../../core/payload/time.ts'
import { counted } from '../../core/wording.ts'
import type { ChoiceOptions } from '../arguments.ts'
import { verb, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { peeked } from '../peeked.ts'

export function addCollection(program: Command, cli: Cli): void {
  const collection = verb(
    program,
    'collection',
    'keep named sets of messages to replay',
    'queuelens collection save smoke -c sandbox hack-it-up-registrations --max 5',
  )
  verb(collection, 'ls', 'list collections')
    .alias('list')
    .action(async () =>
      cli.list(await cli.run('collections.list', {}), ({ name, count, savedAt }) => ({
        NAME: name,
        MESSAGES: count,
        SAVED: isoTime(savedAt),
      })),
    )
  withChoice(verb(collection, 'save <name> [destination]', 'save peeked messages, or those in a file'))
    .option('--from <file>', 'a file of any kind that import reads')
    .action(
      async (
        name: string,
        destination: string | undefined,
        { from: file, where, max }: ChoiceOptions & { from?: string },
      ) => {
        const choice =
          destination === undefined ? { where, max } : { selection: await peeked(cli, destination, { where, max }) }
        const saved = await cli.run('collections.save', { name, file, ...choice })
        await cli.print([saved], () => [`Saved ${counted(saved.count)} as ${name}.`])
      },
    )
  verb(collection, 'share <name> <file>', 'write a collection to a file').action(
    async (name: string, file: string) => void (await cli.run('collections.share', { name, file })),
  )
  verb(collection, 'rm <name>', 'delete a collection')
    .alias('delete')
    .action(async (name: string) => void (await cli.run('collections.delete', { name })))
}
