import { readFileSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Server, ServerCredentials, type ServiceDefinition } from '@grpc/grpc-js'
import { installOnce, run } from './install.ts'
import { LOOPBACK } from './process.ts'

/** How the mocks read and write the vendors' messages. */
export const PROTO_OPTIONS = { longs: Number, enums: String, defaults: true }

/** The files of an npm package, without all that it depends on. */
export async function packageFiles(name: string, version: string) {
  const home = await installOnce(`${name.replace(/\W+/g, '-')}-${version}`, async (folder) => {
    await mkdir(folder, { recursive: true })
    const { stdout } = await run('npm', ['pack', '--silent', '--ignore-scripts', `${name}@${version}`], { cwd: folder })
    await run('tar', ['-xzf', stdout.trim()], { cwd: folder })
  })
  return join(home, 'package')
}

export const grpcError = (code: number, details: string, more = {}) =>
  Object.assign(new Error(details), { code, ...more })

/** Turns functions from a request to a response into gRPC handlers. */
export function unary(handlers, check = (_metadata) => undefined) {
  const wrap = (handle) => (call, done) =>
    Promise.try(() => check(call.metadata))
      .then(() => handle(call.request))
      .then((response) => done(null, response ?? {}), done)
  return Object.fromEntries(Object.entries(handlers).map(([name, handle]) => [name, wrap(handle)]))
}

export async function serveGrpc(services: [ServiceDefinition, object][], tls?: { certFile: string; keyFile: string }) {
  const server = new Server({ 'grpc.max_receive_message_length': -1 })
  for (const [definition, handlers] of services) server.addService(definition, handlers)
  const credentials = tls
    ? ServerCredentials.createSsl(null, [
        { cert_chain: readFileSync(tls.certFile), private_key: readFileSync(tls.keyFile) },
      ])
    : ServerCredentials.createInsecure()
  const port = await promisify(server.bindAsync.bind(server))(`${LOOPBACK}:0`, credentials)
  return { port, stop: async () => server.forceShutdown() }
}
