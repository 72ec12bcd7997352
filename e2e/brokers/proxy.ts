import { once } from 'node:events'
import net from 'node:net'
import { LOOPBACK, listen } from './process.ts'

/** A TCP proxy to a port on loopback. `latencyMs` is added to each round trip, half in each direction. */
export async function startProxy(targetPort: number, { latencyMs = 0 } = {}) {
  const sockets = new Set<net.Socket>()
  let isCut = false

  function forward(from: net.Socket, to: net.Socket) {
    sockets.add(from.setNoDelay(true))
    const later = (action: () => void) => (latencyMs > 0 ? setTimeout(action, latencyMs / 2) : action())
    if (latencyMs > 0) from.on('data', (chunk) => later(() => to.write(chunk)))
    else from.pipe(to)
    from.on('error', () => to.destroy())
    from.on('close', () => {
      sockets.delete(from)
      // Resumed, since a socket with unread data never closes.
      later(() => to.resume().end())
    })
  }

  const server = net.createServer((client) => {
    if (isCut) return void client.destroy()
    const upstream = net.connect(targetPort, LOOPBACK)
    forward(client, upstream)
    forward(upstream, client)
  })
  const port = await listen(server)
  const cut = () => {
    isCut = true
    for (const socket of sockets) socket.destroy()
  }
  return {
    port,
    /** The same URL, through this proxy. */
    reroute: (url: string) => url.replace(`:${targetPort}`, `:${port}`),
    openConnections: () => sockets.size / 2,
    /** Drops every connection, and new ones too until `restore`. */
    cut,
    restore() {
      isCut = false
    },
    async stop() {
      cut()
      await once(server.close(), 'close')
    },
  }
}
