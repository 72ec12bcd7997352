import type { Command } from 'commander'
import type { ChoiceOptions } from '../arguments.ts'
import { verb, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { peeked } from '../peeked.ts'
import { writeLines } from '../terminal.ts'

export function addSchema(program: Command, cli: Cli): void {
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
}
