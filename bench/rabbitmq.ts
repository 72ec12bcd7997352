import { setTimeout as sleep } from 'node:timers/promises'
import { rabbitMqClient } from '../e2e/brokers/clients/rabbitmq.ts'
import { startRabbitMq } from '../e2e/brokers/rabbitmq.ts'
import { body, cli, type Figure, peer, race, rateFigure } from './measure.ts'

const COUNT = 100_000

type Broker = Awaited<ReturnType<typeof startRabbitMq>>
type Client = Awaited<ReturnType<typeof rabbitMqClient>>

export async function withRabbitMq<T>(work: (broker: Broker, rabbit: Client) => Promise<T>): Promise<T> {
  const broker = await startRabbitMq()
  const rabbit = await rabbitMqClient(broker)
  try {
    return await work(broker, rabbit)
  } finally {
    await rabbit.close()
    await broker.stop()
  }
}

export async function fill(rabbit: Client, queue: string, count: number): Promise<void> {
  for (let from = 0; from < count; from += 5_000) {
    await rabbit.send(
      queue,
      Array.from({ length: Math.min(5_000, count - from) }, (_, index) => body(from + index)),
    )
  }
}

export function receiving(): Promise<Figure[]> {
  return withRabbitMq(async (broker, rabbit) => {
    await rabbit.createQueue('bench')
    await cli(['connection', 'add', 'journalled', broker.url])
    await cli(['connection', 'add', 'bare', broker.url, '--no-journal'])
    const receive = (connection: string, ...format: string[]) =>
      cli(['receive', '-c', connection, 'bench', '--then', 'ack', ...format])
    const seconds = await race(COUNT, () => fill(rabbit, 'bench', COUNT), {
      peer: () => peer('amqplib-loop.js', [broker.amqpUrl, 'bench', String(COUNT)]),
      off: () => receive('bare', '--template', '{{input.body}}'),
      on: () => receive('journalled', '--template', '{{input.body}}'),
      json: () => receive('journalled', '--json'),
    })
    const loop: [string, number] = ['amqplib loop', seconds.peer]
    return [
      rateFigure('RabbitMQ: receive and acknowledge 100,000, journal off', COUNT, seconds.off, loop, 0.8),
      rateFigure('the same, journal on', COUNT, seconds.on, loop, 0.8),
      rateFigure('the same, journal on, printing whole trigger inputs', COUNT, seconds.json, loop),
    ]
  })
}

export function moving(): Promise<Figure[]> {
  return withRabbitMq(async (broker, rabbit) => {
    await Promise.all([rabbit.createQueue('from'), rabbit.createQueue('to')])
    const prepare = async (count = COUNT): Promise<void> => {
      await rabbit.channel.purgeQueue('to')
      await fill(rabbit, 'from', count)
    }
    const move = async () => ({
      ...(await cli(['move', '-c', broker.url, 'from', 'to'])),
      lines: await rabbit.ready('to'),
    })
    const shovel = async () => {
      const started = performance.now()
      const ends = { 'src-uri': 'amqp://', 'src-queue': 'from', 'dest-uri': 'amqp://', 'dest-queue': 'to' }
      await rabbit.api('/parameters/shovel/%2F/bench', 'PUT', { value: { ...ends, 'ack-mode': 'on-confirm' } })
      while ((await rabbit.ready('to')) < COUNT) await sleep(25)
      const seconds = (performance.now() - started) / 1_000
      // Its last acknowledgements are still on their way.
      await sleep(500)
      await rabbit.api('/parameters/shovel/%2F/bench', 'DELETE')
      await rabbit.channel.purgeQueue('from')
      return { seconds, lines: await rabbit.ready('to') }
    }
    const seconds = await race(COUNT, prepare, { shovel, move })
    const peaks = []
    for (const count of [COUNT, 4 * COUNT]) {
      await prepare(count)
      peaks.push((await move()).peakMegabytes)
    }
    const [small, large] = peaks
    return [
      rateFigure('RabbitMQ: move 100,000', COUNT, seconds.move, ['shovel with confirms', seconds.shovel], 0.5),
      {
        work: 'peak memory, moving 400,000',
        ours: `${Math.round(large)} MB`,
        peer: `${Math.round(small)} MB (moving 100,000)`,
        ratio: large / small,
        target: { atMost: 1.5 },
      },
    ]
  })
}
