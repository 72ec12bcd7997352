import { type Command, Option } from 'commander'
import type { z } from 'zod'
import { DEFAULT_CRON, watchSettings } from '../../../shared/commands/watches.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { finishRead, type OutputOptions, readOutput, withOutput } from '../output.ts'
import { say } from '../terminal.ts'

const OUTCOMES = ['hold', 'release', 'leave', 'ack'] as const

type WatchInput = z.input<typeof watchSettings>

interface WatchOptions extends OutputOptions {
  readonly cron?: string
  readonly continuous?: boolean
  readonly max?: number
  readonly batch?: number
  readonly visibility?: number
  readonly wait?: number
  readonly then?: (typeof OUTCOMES)[number]
  readonly post?: string
  readonly ticks?: number
  readonly save?: string
  readonly saved?: string
}

export function addWatch(program: Command, cli: Cli): void {
  const watch = verb(
    program,
    'watch [destination]',
    'poll a queue as a trigger would',
    `queuelens watch -c sandbox hack-it-up-registrations --cron '*/10 * * * * *'`,
    'queuelens watch -c dev orders --continuous --shape lambda --post http://127.0.0.1:3000/',
  )
    .option('--cron <schedule>', `six fields, seconds first; the first poll is at once (default: "${DEFAULT_CRON}")`)
    .option('--continuous', 'poll without a schedule')
    .option('--max <n>', 'messages for each tick (default: 10)', wholeNumber)
    .option('--batch <n>', 'messages handed over at once, up to 2,000 (default: 10)', wholeNumber)
    .option('--visibility <seconds>', 'how long each stays hidden from other consumers', wholeNumber)
    .option('--wait <seconds>', 'the long poll (default: 10)', wholeNumber)
    .addOption(new Option('--then <outcome>', 'what becomes of each message (default: release)').choices(OUTCOMES))
    .option('--post <url>', 'POST each to a local handler, and acknowledge only on a 2xx')
    .option('--ticks <n>', 'stop after this many polls', wholeNumber)
    .option('--save <name>', 'save this watch, without running it')
    .option('--saved <name>', 'run a saved watch; what else is given overrides it')
  withOutput(watch).action(async (destination: string | undefined, options: WatchOptions) => {
    const [output, run] = await readOutput(cli, options)
    const base = options.saved
      ? await savedWatch(cli, options.saved)
      : { cron: DEFAULT_CRON, ...(await cli.place(destination)) }
    const settings: WatchInput = { ...base, ...givenSettings(cli, destination, options) }
    if (options.save) return void (await cli.run('watches.save', { ...settings, name: options.save }))
    if (settings.cron) {
      const next = await cli.run('watches.preview', { cron: settings.cron })
      say(`Next ticks: ${next.map((at) => new Date(at).toISOString()).join(', ')}`, 'dim')
    }
    const brief = output.brief && settings.outcome !== 'ack'
    finishRead(await cli.run('watches.run', { ...output, brief, ...settings, ticks: options.ticks }, run))
  })
}

function givenSettings(cli: Cli, destination: string | undefined, options: WatchOptions): Partial<WatchInput> {
  const settings: Partial<WatchInput> = {
    connection: cli.typedConnection,
    destination,
    cron: options.continuous ? null : options.cron,
    maxPerTick: options.max,
    batchSize: options.batch,
    visibilitySeconds: options.visibility,
    waitSeconds: options.wait,
    outcome: options.then,
    postTo: options.post,
    shape: options.shape,
    partName: options.partName,
    includeHandles: options.includeHandles,
  }
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
}

async function savedWatch(cli: Cli, name: string): Promise<WatchInput> {
  const all = await cli.run('watches.list', {})
  const found = all.find((watch) => watch.name === name)
  if (found) return watchSettings.parse(found)
  throw new Failure(
    'not-found',
    `There is no watch named "${name}".`,
    `The saved ones are: ${all.map((watch) => watch.name).join(', ') || 'none'}.`,
  )
}
