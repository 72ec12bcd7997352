import type { Command } from 'commander'
import type { Pair } from '../arguments.ts'
import { pairs, verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { say } from '../terminal.ts'

export function addAct(program: Command, cli: Cli): void {
  verb(
    program,
    'act <destination> <action> <ids...>',
    'run one of the broker’s own actions on messages, such as retrying a job',
    'queuelens act -c bullmq://localhost emails/failed retry 17 18',
  )
    .option('--field <name=value>', 'a value that the action needs; repeatable', pairs)
    .action(async (destination: string, action: string, ids: string[], options: { field?: Pair[] }) => {
      const result = await cli.run('messages.act', {
        connection: cli.connection,
        destination,
        action,
        ids,
        values: Object.fromEntries(options.field ?? []),
      })
      for (const failure of result.failures) say(failure, 'red')
      await cli.print([result], () => [`Done for ${result.done} of ${ids.length}.`])
      if (result.failures.length > 0) process.exitCode = 1
    })
}
