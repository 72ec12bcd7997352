import type { Command } from 'commander'
import { counted } from '../../core/wording.ts'
import { verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import type { TransferOptions } from '../transfer-options.ts'

export function addPurge(program: Command, cli: Cli): void {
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
}
