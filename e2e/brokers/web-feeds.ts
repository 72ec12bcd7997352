import { createServer, type ServerResponse } from 'node:http'
import { WebSocketServer } from 'ws'
import { listen } from './process.ts'

/** A local server on which every path is a WebSocket room and an event stream. /private wants a bearer token. */
export async function startWebFeeds() {
  const log = new Map<string, Buffer[]>()
  const streams = new Map<ServerResponse, string>()
  const requests: { url: string; headers: object }[] = []
  const pathOf = (url: string) => url.split('?')[0]
  const isAllowed = ({ url, headers }) => pathOf(url) !== '/private' || headers.authorization === 'Bearer made-up-token'
  const event = (body: Buffer, index: number) => `id: ${index + 1}\n${body.toString().replace(/^/gm, 'data: ')}\n\n`

  const http = createServer((request, response) => {
    const path = pathOf(request.url)
    requests.push({ url: request.url, headers: request.headers })
    const status = isAllowed(request) ? ({ '/ended': 204, '/moved': 302 }[path] ?? 200) : 401
    response.writeHead(status, { 'content-type': path === '/page' ? 'text/html' : 'text/event-stream' }).flushHeaders()
    if (status !== 200) return void response.end()
    const missed = (log.get(path) ?? [])
      .map(event)
      .slice(Number(request.headers['last-event-id'] ?? Number.POSITIVE_INFINITY))
    response.write(`: hello\n\n${missed.join('')}`)
    streams.set(
      response.on('close', () => streams.delete(response)),
      path,
    )
  })
  const rooms = new WebSocketServer({ server: http, verifyClient: ({ req }) => isAllowed(req) })
  const record = (path: string, body: Buffer) =>
    log
      .set(path, log.get(path) ?? [])
      .get(path)
      .push(body)
  const broadcast = (path: string, body: Buffer, binary: boolean) => {
    for (const socket of rooms.clients) if (socket.path === path) socket.send(body, { binary })
  }
  rooms.on('connection', (socket, { url }) => {
    socket.path = pathOf(url)
    socket.on('error', () => undefined)
    socket.on('message', (body, binary) => {
      record(socket.path, body)
      broadcast(socket.path, body, binary)
    })
  })

  return {
    port: await listen(http),
    requests,
    /** All that was published or sent to a path. */
    seen: (path: string) => log.get(path) ?? [],
    publish(path: string, body: Buffer, binary = false) {
      const index = record(path, body) - 1
      broadcast(path, body, binary)
      for (const [response, own] of streams) if (own === path) response.write(event(body, index))
    },
    async stop() {
      for (const socket of rooms.clients) socket.terminate()
      http.close().closeAllConnections()
    },
  }
}
