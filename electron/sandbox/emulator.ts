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

export async function startEmulator(port: number): Promise<Emulator> {
  const app: FastifyInstance = buildApp({ logger: false, defaultRegion: REGION })
  // The emulator allows every origin, which would open it to any web page that the user visits.
  app.addHook('onRequest', async (request, reply) => {
    if (request.headers.origin) await reply.code(403).send('The sandbox does not answer web pages.')
  })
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
