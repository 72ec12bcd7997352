import { readFileSync } from 'node:fs'
import http from 'node:http'
import net from 'node:net'
import tls from 'node:tls'
import { onTestFinished } from 'vitest'
import { createCertificates } from '../brokers/certificates.ts'
import { LOOPBACK, listen } from '../brokers/process.ts'
import { testFolder } from '../support/test-folder.ts'

// Small loopback servers that last for one test.

function serve(server: net.Server) {
  const sockets = new Set<net.Socket>()
  server.on('connection', (socket) => sockets.add(socket))
  onTestFinished(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  return listen(server)
}

function splice(client: net.Socket, port: number) {
  const upstream = net.connect(port, LOOPBACK)
  client.on('error', () => upstream.destroy()).pipe(upstream)
  upstream.on('error', () => client.destroy()).pipe(client)
}

export async function httpServer(handler: http.RequestListener) {
  const requests: string[] = []
  const server = http.createServer(handler).on('request', (request) => requests.push(request.url))
  const port = await serve(server)
  return { server, port, requests, origin: `http://${LOOPBACK}:${port}` }
}

/** TLS in front of a plain port, demanding a client certificate. */
export async function tlsFront(targetPort: number) {
  const folder = testFolder()
  const { server: files, client } = await createCertificates(folder)
  const [ca, cert, key] = [files.caFile, files.certFile, files.keyFile].map((file) => readFileSync(file))
  const port = await serve(
    tls.createServer({ ca, cert, key, requestCert: true }, (socket) => splice(socket, targetPort)),
  )
  return { port, client }
}

/** In front of a port, changing each chunk that a client sends. */
export function rewriting(targetPort: number, rewrite: (bytes: Buffer) => Buffer) {
  return serve(
    net.createServer((client) => {
      const upstream = net.connect(targetPort, LOOPBACK).on('error', () => client.destroy())
      client.on('data', (bytes) => upstream.write(rewrite(bytes)))
      client.on('error', () => undefined).on('close', () => upstream.destroy())
      upstream.pipe(client)
    }),
  )
}

/** A forward proxy that reaches only loopback. */
export async function httpProxy() {
  const proxy = await httpServer((request, response) => {
    const { method, headers } = request
    const options = { host: LOOPBACK, port: new URL(request.url).port, method, headers }
    request.pipe(http.request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))))
  })
  proxy.server.on('connect', (request, socket) => {
    proxy.requests.push(`CONNECT ${request.url}`)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    splice(socket, Number(request.url.split(':').at(-1)))
  })
  return proxy
}
