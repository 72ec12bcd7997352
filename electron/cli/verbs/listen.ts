import type { Command } from 'commander'
import { verb, wholeNumber } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import type { OutputOptions } from '../output.ts'
import { finishRead, readOutput, withOutput } from '../output.ts'

interface ListenOptions extends OutputOptions {
  readonly host?: string
  readonly port?: number
  readonly publicUrl?: string
  readonly status?: number
  readonly subscribe?: boolean
  readonly keepSubscription?: boolean
}

export function addListen(program: Command, cli: Cli): void {
  const listen = verb(
    program,
    'listen [topic]',
    'receive a topic’s notifications on a webhook, checking their signatures',
    'queuelens listen -c sandbox-topics --subscribe',
    'queuelens listen -c sns orders --port 8080 --public-url https://tunnel.example.com --subscribe',
  )
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <n>', 'by default, one that is always the same for the connection', wholeNumber)
    .option('--public-url <url>', 'the base URL under which a tunnel reaches the webhook')
    .option('--status <code>', 'the HTTP status to answer with; 500 makes SNS retry (default: 200)', wholeNumber)
    .option('--subscribe', 'subscribe the webhook to the topic, until it stops')
    .option('--keep-subscription', 'leave it subscribed on stop')
  withOutput(listen).action(async (topic: string | undefined, options: ListenOptions) => {
    const [output, run] = await readOutput(cli, options)
    const { host, port, publicUrl: publicBaseUrl, status, subscribe } = options
    const input = { ...(await cli.place(topic)), ...output, host, port, publicBaseUrl, status, subscribe }
    finishRead(await cli.run('webhook.listen', { ...input, unsubscribeOnStop: !options.keepSubscription }, run))
  })
}
