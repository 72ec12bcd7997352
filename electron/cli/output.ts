import { type Command, Option } from 'commander'
import type { ReadOutput, ReadSummary } from '../../shared/commands/messages.ts'
import type { TransferReport } from '../../shared/commands/transfers.ts'
import type { RunOptions } from '../core/api.ts'
import { readText } from '../core/files/read-text.ts'
import { counted } from '../core/wording.ts'
import type { Cli } from './cli.ts'
import { say, writeLines } from './terminal.ts'

export interface OutputOptions {
  readonly template?: string
  readonly shape?: string
  readonly partName?: string
  readonly includeHandles?: boolean
  readonly schema?: string
  readonly proto?: string
  readonly protoType?: string
  readonly avro?: string
}

export function withOutput(command: Command): Command {
  return command
    .option('--template <template>', "render each message, as in '{{input.json.email}}'")
    .option('--shape <shape>', 'print it as another trigger hands it over: lambda, listener, polled, polled-batch')
    .option('--part-name <name>', 'the part that holds the body in the listener shape (default: msgprt0)')
    .option('--include-handles', 'show real receipt handles, which are masked otherwise')
    .option('--schema <file>', 'check each message against a JSON Schema, and exit with 1 if one fails')
    .option('--proto <file>', 'decode bodies with this .proto file')
    .option('--proto-type <name>', 'the Protobuf message type, where the file has several')
    .addOption(new Option('--avro <file>', 'decode bodies with this .avsc file').conflicts('proto'))
}

/** The command's output members, and where its lines go. */
export async function readOutput(cli: Cli, options: OutputOptions): Promise<[ReadOutput, RunOptions]> {
  const { template, shape, partName, includeHandles, proto, avro } = options
  const decoderFile = proto ?? avro
  const brief = !cli.options.json && template === undefined
  const output: ReadOutput = {
    template,
    shape,
    partName,
    includeHandles,
    brief,
    schema: options.schema && (await readText(options.schema)),
    decoder: decoderFile
      ? { format: proto ? 'protobuf' : 'avro', schema: await readText(decoderFile), messageType: options.protoType }
      : undefined,
  }
  return [output, { write: (lines) => writeLines(lines, { exact: !brief }) }]
}

export function finishRead({ summary, invalid, unsettled }: ReadSummary): void {
  say(summary, 'dim')
  if (invalid > 0) say(`${counted(invalid)} failed the schema.`, 'red')
  if (unsettled > 0) say(`${counted(unsettled)} could not be settled as asked.`, 'red')
  if (invalid > 0 || unsettled > 0) process.exitCode = 1
}

/** For a read whose result stands for the whole destination. */
export function failIfIncomplete({ stopped }: ReadSummary): void {
  if (stopped !== 'end' && stopped !== 'max') process.exitCode = 1
}

export async function finishTransfer(cli: Cli, report: TransferReport): Promise<void> {
  for (const loss of report.losses) say(loss, 'yellow')
  for (const { count, message, hint } of report.failures) say(`${counted(count)}: ${message} ${hint}`, 'red')
  if (report.duplicateIds.length > 0) say(`Possible duplicates include: ${report.duplicateIds.join(', ')}`, 'yellow')
  const previews = report.dryRun ? report.previews : []
  const marked = (mark: string, text: string): string => text.replace(/^/gm, `${mark} `)
  await cli.print([{ ...report, previews }], () => [
    ...previews.flatMap(({ before, after }) => [marked('-', before), marked('+', after)]),
    report.summary,
  ])
  if (report.failures.length > 0 || report.cancelled || report.incomplete) process.exitCode = 1
}
