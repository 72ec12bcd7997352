import type { Command } from 'commander'
import { isoTime } from '../../core/payload/time.ts'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'

export function addAudit(program: Command, cli: Cli): void {
  const audit = verb(
    program,
    'audit',
    'see what was done, when, and from window, CLI or agent',
    'queuelens audit ls --max 20',
  )
  audit
    .command('ls', { isDefault: true })
    .description('list the entries, newest first')
    .alias('list')
    .option('--max <n>', 'show this many (default: 500)', wholeNumber)
    .action(async ({ max }: { max?: number }) => {
      await cli.list(await cli.run('audit.list', { max }), (each) => ({
        WHEN: isoTime(each.at),
        FROM: each.surface,
        COMMAND: each.command,
        CONNECTION: each.connection,
        DESTINATION: each.destination,
        OUTCOME: each.outcome,
        '': each.detail,
      }))
    })
  verb(audit, 'clear', 'empty the audit list').action(async () => void (await cli.run('audit.clear', {})))
}
