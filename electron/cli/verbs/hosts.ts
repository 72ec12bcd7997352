import type { Command } from 'commander'
import type { Progress } from '../../../shared/commands/events.ts'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { runDemo } from '../demo.ts'
import { say } from '../terminal.ts'

export function addHosts(program: Command, cli: Cli): void {
  verb(
    program,
    'sandbox',
    'run the SQS and SNS emulator with its sample data, and print its endpoint',
    'queuelens sandbox --port 4566',
  )
    .option('--port <n>', 'by default, any free one', wholeNumber)
    .action(async ({ port }: { port?: number }) => {
      const onProgress = (progress: Progress): void => {
        if (progress.type !== 'listening') return
        cli.print([{ endpoint: progress.url }], () => [progress.url ?? '']).catch(() => cli.interrupt())
        say('The sandbox is running, and -c sandbox now uses it. Ctrl+C stops it, and its messages go with it.', 'dim')
      }
      await cli.run('sandbox.run', { port }, { onProgress })
    })

  verb(program, 'demo', 'walk through the main job on the sandbox').action(() => runDemo(cli))

  verb(
    program,
    'mcp',
    'serve the granted tools to an agent, over stdio',
    'queuelens connection grant sandbox list peek',
    'queuelens mcp',
  ).action(async () => {
    const { serve } = await import('../../mcp/server.ts')
    await serve(cli.core, { ...cli.options, signal: cli.signal })
  })
}
