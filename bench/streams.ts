import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startKafka } from '../e2e/brokers/kafka.ts'
import { startMosquitto } from '../e2e/brokers/mosquitto.ts'
import { BIN, body, cli, type Figure, race, rateFigure, scratch, timed } from './measure.ts'

const BODIES = ['--template', '{{input.body}}']

function bodiesFile(count: number): string {
  const file = join(scratch, 'lines')
  writeFileSync(file, '')
  for (let from = 0; from < count; from += 10_000) {
    writeFileSync(file, Array.from({ length: 10_000 }, (_, index) => `${body(from + index)}\n`).join(''), { flag: 'a' })
  }
  return file
}

export async function kafka(): Promise<Figure[]> {
  const count = 1_000_000
  const broker = await startKafka()
  const kcat = ['-b', `127.0.0.1:${broker.port}`, '-t', 'bench']
  try {
    await timed('kcat', [...kcat, '-P', '-l', bodiesFile(count)])
    const seconds = await race(count, async () => undefined, {
      peer: () => timed('kcat', [...kcat, '-C', '-q', '-o', 'beginning', '-c', String(count)]),
      ours: () => cli(['peek', '-c', broker.url, 'bench', '--max', String(count), ...BODIES]),
    })
    return [rateFigure('Kafka: read 1,000,000', count, seconds.ours, ['kcat', seconds.peer], 0.5)]
  } finally {
    await broker.stop()
  }
}

export async function mqtt(): Promise<Figure[]> {
  const count = 200_000
  const broker = await startMosquitto()
  const address = ['-h', '127.0.0.1', '-p', String(broker.port), '-t', 'bench']
  const file = bodiesFile(count)

  /** From the first publish to the subscriber's exit, since it has to be listening before that. */
  async function subscriber(command: string, args: string[]) {
    const running = timed(command, args)
    await sleep(2_000)
    const started = performance.now()
    const publisher = spawn('sh', ['-c', 'exec mosquitto_pub "$@" -l < "$0"', file, ...address], { stdio: 'inherit' })
    const published = once(publisher, 'exit')
    const { lines } = await running
    const seconds = (performance.now() - started) / 1_000
    await published
    return { lines, seconds }
  }
  try {
    const seconds = await race(count, async () => undefined, {
      peer: () => subscriber('mosquitto_sub', [...address, '-C', String(count)]),
      ours: () =>
        subscriber(process.execPath, [BIN, 'tail', '-c', broker.url, 'bench', '--max', String(count), ...BODIES]),
    })
    return [
      rateFigure('MQTT: tail 200,000 from mosquitto_pub', count, seconds.ours, ['mosquitto_sub', seconds.peer], 0.8),
    ]
  } finally {
    await broker.stop()
  }
}
