import type { Command } from 'commander'
import { isoTime } from '../../core/payload/time.ts'
import { counted } from '../../core/wording.ts'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishTransfer } from '../output.ts'
import { say } from '../terminal.ts'

export function addJournal(program: Command, cli: Cli): void {
  const journal = verb(
    program,
    'journal',
    'undo deletes from the encrypted local journal',
    'queuelens journal ls',
    'queuelens journal restore 3f9a1c2e',
  )
  verb(journal, 'ls', 'list what was deleted, newest first')
    .alias('list')
    .option('--max <n>', 'show this many (default: 500)', wholeNumber)
    .action(async ({ max }: { max?: number }) => {
      const entries = await cli.run('journal.list', { max })
      await cli.list(entries, (each) => ({
        ENTRY: each.id,
        DELETED: isoTime(each.at),
        CONNECTION: each.connection,
        DESTINATION: each.destination,
        MESSAGES: each.count,
        RESTORED: isoTime(each.restoredAt),
      }))
      if (entries.length === 0) say('The journal is empty.', 'dim')
    })
  verb(journal, 'restore <entry> [destination]', 'send an entry’s messages to their queue, as new messages')
    .option('--dry-run', 'say what would happen, and send nothing')
    .action(async (entry: string, destination: string | undefined, { dryRun }: { dryRun?: boolean }) =>
      finishTransfer(
        cli,
        await cli.run('journal.restore', { entry, destination, dryRun, connection: cli.options.connection }),
      ),
    )
  verb(journal, 'export <entry> <file>', 'write an entry’s messages to a file, unencrypted').action(
    async (entry: string, file: string) => {
      const { count } = await cli.run('captures.export', {
        selection: await cli.run('journal.open', { entry }),
        file,
        format: 'ndjson',
      })
      say(`Exported ${counted(count)} to ${file}.`)
    },
  )
  verb(journal, 'clear', 'empty the journal').action(async () => void (await cli.run('journal.clear', {})))
}
