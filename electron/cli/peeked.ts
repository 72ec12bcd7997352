import type { Selection } from '../../shared/commands/define.ts'
import type { ChoiceOptions } from './arguments.ts'
import type { Cli } from './cli.ts'
import { failIfIncomplete } from './output.ts'
import { say } from './terminal.ts'

/** Peeks into a capture, for a command that works on captured rows. */
export async function peeked(cli: Cli, given: string, { where, max }: ChoiceOptions): Promise<Selection> {
  const { connection } = cli
  const { name: destination } = await cli.run('destinations.open', { connection, destination: given })
  const { capture } = await cli.run('captures.open', { connection, destination })
  const result = await cli.run('messages.peek', {
    connection,
    destination,
    capture,
    where,
    max: max ?? Number.MAX_SAFE_INTEGER,
  })
  cli.signal.throwIfAborted()
  say(result.summary, 'dim')
  failIfIncomplete(result)
  return { capture }
}
