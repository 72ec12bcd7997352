import { indentJson } from '../core/payload/json-text.ts'
import { REGISTRATIONS } from '../sandbox/names.ts'
import type { Cli } from './cli.ts'
import { table } from './table.ts'
import { writeLines } from './terminal.ts'

/** The main job, run for real on the sandbox, for a machine with no display. */
export async function runDemo(cli: Cli): Promise<void> {
  const place = { connection: 'sandbox', destination: REGISTRATIONS }
  const step = (title: string, command: string): Promise<void> =>
    writeLines(['', `# ${title}`, `$ queuelens ${command}`])
  const list = async (title: string): Promise<void> => {
    await step(title, 'ls -c sandbox')
    const { destinations } = await cli.run('destinations.list', { connection: 'sandbox' })
    const readings = await cli.run('destinations.stats', {
      connection: 'sandbox',
      destinations: destinations.map(({ name }) => name),
    })
    await writeLines(
      table(readings.map(({ name, stats }) => ({ NAME: name, DEPTH: stats?.depth, 'IN FLIGHT': stats?.inFlight }))),
    )
  }

  await list('Browse: listing receives nothing.')
  await step('Peek: the messages stay where they are.', `peek -c sandbox ${REGISTRATIONS} --max 3`)
  await cli.run('messages.peek', { ...place, max: 3, brief: true }, { write: writeLines })
  await step(
    'Receive one, inspect its {{input}}, and acknowledge it.',
    `receive -c sandbox ${REGISTRATIONS} --max 1 --then ack --json`,
  )
  await cli.run(
    'messages.receive',
    { ...place, max: 1, afterwards: 'ack' },
    { write: (lines) => writeLines(lines.map((line) => indentJson(line))) },
  )
  await list('One message fewer.')
  await writeLines(['', 'In a checkout, "node bin/queuelens.js --help" lists the verbs.'])
}
