import { join } from 'node:path'
import { requireProgram, run } from './install.ts'

const NEW_CERTIFICATE = 'req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ')

/** A throwaway authority, a server certificate for loopback, and a client certificate whose key has a passphrase. */
export async function createCertificates(folder: string) {
  await requireProgram('openssl', 'openssl')
  const file = (name: string) => join(folder, name)
  const keyPassphrase = 'made-up-passphrase'
  const issue = (name: string, ...options: string[]) =>
    run('openssl', [
      ...NEW_CERTIFICATE,
      '-subj',
      `/CN=${name}`,
      '-keyout',
      file(`${name}.key`),
      '-out',
      file(`${name}.pem`),
      ...options,
    ])
  const signed = ['-CA', file('ca.pem'), '-CAkey', file('ca.key'), '-addext', 'basicConstraints=CA:FALSE']
  await issue('ca', '-nodes')
  await issue('server', '-nodes', ...signed, '-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1')
  await issue('client', '-passout', `pass:${keyPassphrase}`, ...signed)
  return {
    server: { caFile: file('ca.pem'), certFile: file('server.pem'), keyFile: file('server.key') },
    /** Named as a connection's TLS settings are. */
    client: { caFile: file('ca.pem'), certFile: file('client.pem'), keyFile: file('client.key'), keyPassphrase },
  }
}
