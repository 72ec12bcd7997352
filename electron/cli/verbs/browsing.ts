import type { Command } from 'commander'
import { verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { grid, table } from '../table.ts'
import { say } from '../terminal.ts'

export function addBrowsing(program: Command, cli: Cli): void {
  verb(
    program,
    'ls [text]',
    'list destinations with their depth; receives nothing',
    'queuelens ls -c sandbox',
    'queuelens ls -c sqs orders --json',
  ).action(async (text = '') => {
    const { connection } = cli
    const list = await cli.run('destinations.list', { connection })
    const destinations = list.destinations.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    // A broker may list names alone, and give the counts one destination at a time.
    const uncounted = destinations.filter(({ depth, kind }) => depth === undefined && kind === 'queue')
    for (let from = 0; from < uncounted.length; from += 200) {
      const page = uncounted.slice(from, from + 200)
      const readings = await cli
        .run('destinations.stats', { connection, destinations: page.map(({ name }) => name) })
        .catch(() => [])
      for (const [index, { stats }] of readings.entries()) Object.assign(page[index] as object, stats)
    }
    await cli.list(destinations, (each) => ({
      NAME: each.name,
      KIND: each.kind,
      DEPTH: each.depth,
      'IN FLIGHT': each.inFlight,
      CONSUMERS: each.consumers,
      'DEAD LETTERS TO': each.deadLetterTo,
      '': each.badges?.join(', '),
    }))
    if (list.unlisted) say(list.unlisted, 'yellow')
    else if (destinations.length === 0)
      say(text ? 'No destination has that in its name.' : 'There are no destinations.', 'dim')
    if (list.unlisted && destinations.length === 0) process.exitCode = 1
  })

  verb(
    program,
    'describe [destination]',
    'show a destination’s counts, settings, consumers and routes',
    'queuelens describe -c sandbox hack-it-up-registrations',
  ).action(async (destination?: string) => {
    const place = await cli.place(destination)
    const details = await cli.run('destinations.describe', place)
    const [reading] = await cli.run('destinations.stats', {
      connection: place.connection,
      destinations: [place.destination],
    })
    const { settings, tables, routes } = details
    await cli.print([{ name: place.destination, stats: reading?.stats, ...details }], () =>
      [
        grid(
          ['SETTING', 'VALUE'],
          [...Object.entries(reading?.stats ?? {}), ...settings.map(({ name, value }) => [name, value])],
        ),
        ...tables.map(({ title, columns, rows }) => [title, ...(rows.length ? grid(columns, rows) : ['(none)'])]),
        table(routes.map(({ from, to, kind, label }) => ({ FROM: from, TO: to, BY: kind, '': label }))),
      ]
        .filter((lines) => lines.length > 0)
        .flatMap((lines, index) => (index ? ['', ...lines] : lines)),
    )
  })
}
