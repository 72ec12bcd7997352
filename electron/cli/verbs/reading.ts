import { type Command, Option } from 'commander'
import type { Start } from '../../../shared/model/message.ts'
import { type ChoiceOptions, START_HELP, startPoint, verb, wholeNumber, withChoice } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishRead, type OutputOptions, readOutput, withOutput } from '../output.ts'
import { say } from '../terminal.ts'

const OUTCOMES = ['release', 'leave', 'ack', 'dead-letter'] as const

interface ReadOptions extends ChoiceOptions, OutputOptions {
  readonly from?: Start
}

interface ReceiveOptions extends ReadOptions {
  readonly visibility?: number
  readonly wait?: number
  readonly then: (typeof OUTCOMES)[number]
}

export function addReading(program: Command, cli: Cli): void {
  const peek = verb(
    program,
    'peek [destination]',
    'show messages and leave them there',
    'queuelens peek -c sandbox hack-it-up-registrations',
    `queuelens peek -c sandbox hack-it-up-registrations --where 'json.eventId = "hack-26"' --template '{{input.json.attendee.email}}'`,
  )
  withOutput(
    withChoice(peek, 'stop after this many (default: 100)').option('--from <start>', START_HELP, startPoint),
  ).action(async (destination: string | undefined, options: ReadOptions) => {
    const place = await cli.place(destination)
    const [output, run] = await readOutput(cli, options)
    const summary = await cli.run(
      'messages.peek',
      { ...place, ...output, where: options.where, max: options.max, start: options.from },
      run,
    )
    if (output.brief) say((await cli.run('destinations.open', place)).peek?.cost ?? '', 'dim')
    finishRead(summary)
  })

  const receive = verb(
    program,
    'receive [destination]',
    'print each message, and settle it only once its line is written',
    'queuelens receive -c sandbox hack-it-up-registrations --max 1',
    'queuelens receive -c amqp://localhost orders --then ack --json > orders.ndjson',
  )
  withOutput(
    withChoice(receive, 'stop after this many (default: all there are)')
      .addOption(
        new Option('--then <outcome>', 'what becomes of each; "leave" lets the timeout run')
          .choices(OUTCOMES)
          .default('release'),
      )
      .option('--visibility <seconds>', 'how long each stays hidden from other consumers', wholeNumber)
      .option('--wait <seconds>', 'how long to wait for a first message', wholeNumber),
  ).action(async (destination: string | undefined, options: ReceiveOptions) => {
    const [output, run] = await readOutput(cli, options)
    const { where, max, visibility: visibilitySeconds, wait: waitSeconds, then: afterwards } = options
    // A shortened line is no record of a message that is about to be deleted.
    const brief = output.brief && afterwards !== 'ack'
    const input = {
      ...(await cli.place(destination)),
      ...output,
      brief,
      where,
      max,
      visibilitySeconds,
      waitSeconds,
      afterwards,
    }
    finishRead(await cli.run('messages.receive', input, run))
  })

  const tail = verb(
    program,
    'tail [destination]',
    'follow live copies; a log resumes where the last tail left off',
    "queuelens tail -c mqtt://localhost 'yard/#'",
    'queuelens tail -c kafka://localhost:9092 orders --from last:10 --json',
  )
  withOutput(withChoice(tail).option('--from <start>', START_HELP, startPoint)).action(
    async (destination: string | undefined, options: ReadOptions) => {
      const [output, run] = await readOutput(cli, options)
      const input = {
        ...(await cli.place(destination)),
        ...output,
        where: options.where,
        max: options.max,
        start: options.from,
      }
      finishRead(await cli.run('messages.tail', input, run))
    },
  )
}
