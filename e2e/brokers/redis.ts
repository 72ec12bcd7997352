import { join } from 'node:path'
import { installFromConda } from './install.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

/** A real Redis that keeps nothing on disk and needs no login. */
export async function startRedis() {
  const home = await installFromConda('redis', ['redis-server=8'])
  const [port] = await freePorts(1)
  const args = ['--bind', LOOPBACK, '--port', String(port), '--save', '']
  const server = await startProcess(join(home, 'bin/redis-server'), args, { ready: () => accepts(port) })
  return { port, url: `redis://${LOOPBACK}:${port}`, stop: () => server.stop() }
}
