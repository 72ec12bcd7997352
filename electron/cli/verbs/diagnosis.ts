import type { Command } from 'commander'
import type { Place } from '../../../shared/commands/define.ts'
import { readText } from '../../core/files/read-text.ts'
import { isoTime } from '../../core/payload/time.ts'
import { places, positiveNumber, verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { say } from '../terminal.ts'

interface DiagnoseOptions {
  readonly from?: string
  readonly peek?: number
  readonly key?: string
  readonly sequence?: string
  readonly processingTime?: number
  readonly routingKey?: string
  readonly schema?: string
  readonly includeBodies?: boolean
}

export function addDiagnosis(program: Command, cli: Cli): void {
  verb(
    program,
    'diagnose [destination]',
    'explain stuck or repeated messages; receives nothing unless --peek is given',
    'queuelens diagnose -c sandbox hack-it-up-registrations --peek 100 --key json.registrationId',
    'queuelens diagnose -c prod orders --from seen.ndjson --processing-time 45',
  )
    .option('--from <file>', 'messages already seen, in any kind of file that import reads')
    .option('--peek <n>', 'peek at this many messages', wholeNumber)
    .option('--key <path>', 'the business key, to find a producer’s duplicates')
    .option('--sequence <path>', 'a number that should rise from message to message')
    .option('--processing-time <seconds>', 'how long the handler takes over one message', positiveNumber)
    .option('--routing-key <key>', 'a routing key that the producer uses, to see where it leads')
    .option('--schema <file>', 'a JSON Schema that the messages should satisfy')
    .option('--include-bodies', 'put the first bodies in the report')
    .action(async (destination: string | undefined, options: DiagnoseOptions) => {
      const { peek, routingKey, includeBodies } = options
      const diagnosis = await cli.run('diagnose.run', {
        ...(await cli.place(destination)),
        peek,
        routingKey,
        includeBodies,
        file: options.from,
        businessKey: options.key,
        sequencePath: options.sequence,
        processingSeconds: options.processingTime,
        schema: options.schema && (await readText(options.schema)),
      })
      await cli.print([diagnosis], () => [diagnosis.report.trimEnd()])
      if (cli.options.json) return
      for (const { count, where } of diagnosis.deadLetterGroups)
        if (where) say(`To redrive the group of ${count}, filter with: ${where}`, 'dim')
    })

  verb(
    program,
    'follow <id> [destinations...]',
    'show one business or correlation id across queues and brokers, on one timeline',
    'queuelens follow -c sandbox r-1001 hack-it-up-registrations hack-it-up-registrations-dlq --also rabbit=orders',
  )
    .option('--also <connection=destination>', 'a destination on another connection; repeatable', places)
    .option('--peek <n>', 'look at this many in each (default: 1,000)', wholeNumber)
    .action(async (id: string, names: string[], { also = [], peek }: { also?: Place[]; peek?: number }) => {
      const here = await Promise.all((names.length || also.length ? names : [undefined]).map((name) => cli.place(name)))
      const { sightings, notes } = await cli.run('diagnose.follow', { id, places: [...here, ...also], peek })
      for (const text of notes) say(text, 'dim')
      await cli.list(
        sightings.map(({ capture: _capture, row: _row, ...sighting }) => sighting),
        (each) => ({
          SENT: isoTime(each.sentAt),
          CONNECTION: each.connection,
          DESTINATION: each.destination,
          MESSAGE: each.id,
          RECEIVES: each.receiveCount,
          'FOUND AT': each.foundAt,
          'DEAD LETTER': each.deadLetterReason,
        }),
      )
      if (sightings.length === 0) say('It was not seen in any of them.')
    })
}
