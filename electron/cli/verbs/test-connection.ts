import type { Command } from 'commander'
import type { Progress } from '../../../shared/commands/events.ts'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { stepLines } from '../progress.ts'

export function addTest(program: Command, cli: Cli): void {
  verb(
    program,
    'test [destination]',
    'check a connection step by step, changing nothing',
    'queuelens test -c amqp://localhost orders',
    'queuelens test -c staging orders --round-trip',
  )
    .option('--round-trip', 'also publish, consume, redeliver and acknowledge one marked message; never on production')
    .option('--public-url <url>', 'for a round trip through a webhook: the base URL under which a tunnel reaches it')
    .option('--port <n>', 'the port that the tunnel leads to', wholeNumber)
    .action(
      async (destination: string | undefined, options: { roundTrip?: boolean; publicUrl?: string; port?: number }) => {
        const onProgress = (progress: Progress): void => {
          if (progress.type === 'step')
            cli.print([progress.step], () => stepLines(progress.step)).catch(() => cli.interrupt())
        }
        const steps = await cli.run('connections.test', { connection: cli.connection, destination }, { onProgress })
        const hasFailed = (): boolean => steps.some(({ status }) => status === 'failed')
        if (options.roundTrip && !hasFailed()) {
          const input = { ...(await cli.place(destination)), publicBaseUrl: options.publicUrl, port: options.port }
          steps.push(...(await cli.run('connections.roundTrip', input, { onProgress })))
        }
        if (hasFailed()) process.exitCode = 1
      },
    )
}
