import { once } from 'node:events'
import net from 'node:net'
import tls from 'node:tls'
import { type Address, addressText } from './broker-url.ts'
import { linkLost, networkFailure, noAnswer } from './network-errors.ts'
import { CONNECT_TIMEOUT_MS, withDeadline } from './time.ts'
import type { TlsOptions } from './tls.ts'

/** A connected socket, past its TLS handshake where the address asks for one. */
export async function dial(address: Address, options: TlsOptions, signal: AbortSignal): Promise<net.Socket> {
  const { host, port, secure } = address
  const where = addressText(address)
  const socket = secure
    ? tls.connect({ ...options, host, port, servername: net.isIP(host) ? undefined : host })
    : net.connect({ host, port })
  // An error between here and the caller's own listener must not end the process.
  socket.on('error', () => undefined)
  try {
    const connected = once(socket, secure ? 'secureConnect' : 'connect', { signal })
    await withDeadline(connected, CONNECT_TIMEOUT_MS, () => noAnswer(where))
    return socket.setNoDelay(true)
  } catch (error) {
    socket.destroy()
    signal.throwIfAborted()
    throw networkFailure(error, where) ?? linkLost(where)
  }
}
