import { awsClient } from '../e2e/brokers/clients/aws.ts'
import { startFauxqs } from '../e2e/brokers/fauxqs.ts'
import { startProxy } from '../e2e/brokers/proxy.ts'
import { body, cli, type Figure, peer, race, rateFigure } from './measure.ts'

const COUNT = 2_000

export async function sqs(): Promise<Figure[]> {
  const server = await startFauxqs()
  const proxy = await startProxy(server.port, { latencyMs: 20 })
  const aws = awsClient(server)
  try {
    await aws.createQueue('bench')
    const env = { ...server.env, AWS_ENDPOINT_URL: proxy.reroute(server.endpoint) }
    const seconds = await race(
      COUNT,
      () =>
        aws.send(
          'bench',
          Array.from({ length: COUNT }, (_, number) => body(number)),
        ),
      {
        peer: () => peer('sqs-loop.js', ['bench', String(COUNT)], env),
        ours: () =>
          cli(
            ['receive', '-c', 'sqs', 'bench', '--then', 'ack', '--max', String(COUNT), '--template', '{{input.body}}'],
            env,
          ),
      },
    )
    return [
      rateFigure(
        'SQS emulator, 20 ms away: receive and delete 2,000, journal on',
        COUNT,
        seconds.ours,
        ['SDK loop, 10 a request', seconds.peer],
        5,
      ),
    ]
  } finally {
    aws.close()
    await Promise.all([proxy.stop(), server.stop()])
  }
}
