import type { AddressInfo } from 'node:net'
import type { FastifyInstance } from 'fastify'
import { buildApp } from 'fauxqs'
import { errorText, Failure } from '../../shared/model/errors.ts'
import { deliverOverHttp } from './http-delivery.ts'
import { REGION } from './names.ts'

export interface Emulator {
  readonly endpoint: string
  readonly port: number
  stop(): Promise<void>
}

const HOST = '127.0.0.1'

/**
 * The emulator notices a lapsed timeout or delay only during a receive, so its counts would go stale.
 * A receive whose maximum is not a number runs those timers and takes nothing, which is why its version is pinned.
 */
function keepCountsFresh(app: FastifyInstance): void {
  app.addHook('preHandler', async ({ headers, body }) => {
    if (headers['x-amz-target'] !== 'AmazonSQS.GetQueueAttributes') return
    const { QueueUrl } = body as { QueueUrl?: string }
    await app.inject({
      method: 'POST',
      url: '/',
      headers: { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': 'AmazonSQS.ReceiveMessage' },
      payload: JSON.stringify({ QueueUrl, MaxNumberOfMessages: 'none', WaitTimeSeconds: 0 }),
    })
  })
}

export async function startEmulator(port: number): Promise<Emulator> {
  const app: FastifyInstance = buildApp({ logger: false, defaultRegion: REGION })
  // The emulator allows every origin, which would open it to any web page that the user visits.
  app.addHook('onRequest', async (request, reply) => {
    if (request.headers.origin) await reply.code(403).send('The sandbox does not answer web pages.')
  })
  keepCountsFresh(app)
  deliverOverHttp(app)
  try {
    await app.listen({ host: HOST, port })
  } catch (error) {
    throw new Failure(
      'unreachable',
      `The sandbox cannot listen on port ${port}: ${errorText(error)}`,
      'Choose another port.',
    )
  }
  const bound = (app.server.address() as AddressInfo).port
  return { endpoint: `http://${HOST}:${bound}`, port: bound, stop: () => app.close() }
}
