import { type Command, InvalidArgumentError } from 'commander'
import type { Place } from '../../shared/commands/define.ts'
import type { Start } from '../../shared/model/message.ts'
import { parseTime } from '../core/payload/time.ts'

export type Pair = readonly [name: string, value: string]

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number.')
}

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('Give a number above 0.')
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text]
}

export function pairs(text: string, earlier: readonly Pair[] = []): Pair[] {
  const at = text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.')
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]]
}

/** A URL's query has equals signs of its own, so after one the last counts. */
export function places(text: string, earlier: readonly Place[] = []): Place[] {
  const at = /^[\w+.-]+:\/\//.test(text) ? text.lastIndexOf('=') : text.indexOf('=')
  if (at < 1) throw new InvalidArgumentError('Write it as CONNECTION=DESTINATION.')
  return [...earlier, { connection: text.slice(0, at), destination: text.slice(at + 1) }]
}

export const START_HELP = 'in a log, start at earliest, latest, last:N, a time, or position:P or position:P@PARTITION'

export function startPoint(text: string): Start {
  if (text === 'earliest' || text === 'latest') return { kind: text }
  const count = /^last:(\d+)$/.exec(text)?.[1]
  if (count) return { kind: 'last', count: Number(count) }
  const [, position, partition] = /^(?:position|offset):([^@]+)(?:@(.+))?$/.exec(text) ?? []
  if (position) return { kind: 'position', position, partition }
  const at = parseTime(text)
  if (at !== undefined) return { kind: 'time', at }
  throw new InvalidArgumentError('Give earliest, latest, last:10, a time like 2026-01-05T09:30, or position:42.')
}

export function verb(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const command = parent.command(usage).description(description)
  return examples.length
    ? command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`)
    : command
}

export interface ChoiceOptions {
  readonly where?: string
  readonly max?: number
}

export function withChoice(command: Command, maxHelp = 'stop after this many'): Command {
  return command
    .option('--where <filter>', 'text to find, or comparisons such as json.eventId = "hack-26"')
    .option('--max <n>', maxHelp, wholeNumber)
}
