import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { tempFolder } from '../support/temp-folder.ts'
import { createCertificates } from './certificates.ts'
import { hasProgram, unpackFromDebian } from './install.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

const PASSWORD = 't3st#a@b:c/d%41?'

/** A real NATS server with JetStream. No login is needed; the user `limited` may use only subjects under `allowed.`. */
export async function startNats({ tls = false } = {}) {
  const program = hasProgram('nats-server')
    ? 'nats-server'
    : join(await unpackFromDebian('nats-server'), 'usr/sbin/nats-server')
  const folder = tempFolder('nats')
  const [port] = await freePorts(1)
  const certificates = tls ? await createCertificates(folder.path) : undefined
  const { caFile: ca_file, certFile: cert_file, keyFile: key_file } = certificates?.server ?? {}
  const permissions = { publish: ['allowed.>'], subscribe: ['allowed.>', '_INBOX.>'] }
  const config = {
    listen: `${LOOPBACK}:${port}`,
    jetstream: { store_dir: folder.path },
    authorization: {
      users: [
        { user: 'anyone', password: 'unused' },
        { user: 'limited', password: PASSWORD, permissions },
        { user: 'puller', password: PASSWORD, permissions: { publish: ['$JS.API.>'] } },
      ],
    },
    no_auth_user: 'anyone',
    tls: certificates && { ca_file, cert_file, key_file, verify: true },
  }
  const file = join(folder.path, 'nats.conf')
  await writeFile(file, JSON.stringify(config, null, 2))
  const server = await startProcess(program, ['-c', file], { ready: () => accepts(port) })
  return {
    port,
    url: `nats://${LOOPBACK}:${port}`,
    limited: { username: 'limited', password: PASSWORD },
    /** May receive from a consumer, but not answer. */
    puller: { username: 'puller', password: PASSWORD },
    tlsSettings: certificates && { url: `tls://localhost:${port}`, ...certificates.client },
    async stop() {
      await server.stop()
      folder.remove()
    },
  }
}
