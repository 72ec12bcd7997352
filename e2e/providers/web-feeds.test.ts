import { Readable } from 'node:stream'
import { describe, expect, onTestFinished, test } from 'vitest'
import { LIMITS } from '../../shared/model/limits.ts'
import { startProxy } from '../brokers/proxy.ts'
import { startWebFeeds } from '../brokers/web-feeds.ts'
import { openCore } from '../core/harness.ts'
import { startTail } from '../core/tailing.ts'
import { httpServer } from './servers.ts'

async function setUp(provider, settings = {}) {
  const server = await startWebFeeds()
  const proxy = await startProxy(server.port)
  onTestFinished(() => Promise.all([proxy.stop(), server.stop()]))
  const app = openCore()
  const url = `${provider === 'sse' ? 'http' : 'ws'}://127.0.0.1:${proxy.port}/feed?token=made-up-query`
  const connection = await app.save(provider, { url, ...settings })
  const publish = (text) => server.publish('/feed', Buffer.from(text))
  return { ...app, server, proxy, publish, connection, place: { connection, destination: '/feed' } }
}

test.each(['sse', 'websocket'])(
  '%s: listing and opening make no request, and a refused login shows no token',
  async (provider) => {
    const { run, fails, proxy, connection, place } = await setUp(provider)
    await run('destinations.list', { connection })
    await run('destinations.open', place)
    expect(proxy.openConnections()).toBe(0)
    const refused = await fails('messages.tail', { connection, destination: '/private' })
    expect([refused.code, JSON.stringify(refused).includes('made-up')]).toEqual(['auth', false])

    const signedIn = await setUp(provider, { headers: 'Authorization: Bearer made-up-token\r\n' })
    await startTail(signedIn.run, { connection: signedIn.connection, destination: '/private' }).listening()
  },
)

describe('WebSocket', () => {
  test.each([
    [false, 1],
    [true, 2],
  ])(
    'with resending %s, a reconnect shows its gap and the first message has gone %i times',
    async (resendFirstMessage, times) => {
      const { run, server, proxy, publish, place } = await setUp('websocket', {
        firstMessage: 'subscribe',
        resendFirstMessage,
      })
      const tail = startTail(run, place)
      await tail.shows(['subscribe'])
      proxy.cut()
      proxy.restore()
      await tail.listening(2)
      await run('messages.send', { ...place, body: 'through the same session' })
      publish('after')
      await expect.poll(() => tail.bodies.at(-1)).toBe('after')
      expect([
        server.seen('/feed').filter((body) => String(body) === 'subscribe').length,
        tail.ofType('gap').length,
      ]).toEqual([times, 1])
    },
  )

  test('a subprotocol that cannot be sent is named', async () => {
    const { fails, place } = await setUp('websocket', { subprotocol: 'v1, v2' })
    expect(await fails('messages.tail', place)).toMatchObject({ code: 'invalid-input' })
  })

  test('the id field identifies a message exactly, and a repeat is marked', async () => {
    const { run, publish, place } = await setUp('websocket', { idField: 'data.id' })
    const { capture } = await run('captures.open', place)
    const tail = startTail(run, { ...place, capture, max: 3 })
    await tail.listening()
    for (const id of ['9007199254740993', '9007199254740992', '9007199254740993']) publish(`{"data":{"id":${id}}}`)
    await tail.done
    const { rows } = await run('captures.rows', { capture, offset: 0, count: 3 })
    expect(rows.map(({ id, flags }) => [id.slice(-1), flags])).toEqual([
      ['3', []],
      ['2', []],
      ['3', ['repeat']],
    ])
  })
})

describe('Server-Sent Events', () => {
  test('a tail resumes with Last-Event-ID after a drop and after a restart, and shows no gap', async () => {
    const { run, core, home, keychain, server, proxy, publish, place } = await setUp('sse')
    const first = startTail(run, place)
    await first.listening()
    publish('one\nof two lines')
    await first.shows(['one\nof two lines'])
    proxy.cut()
    publish('two')
    proxy.restore()
    await first.shows(['one\nof two lines', 'two'])
    await core.close()

    publish('three')
    const second = startTail(openCore({ home, keychain }).run, place)
    await second.shows(['three'])
    expect(server.requests.map(({ headers }) => headers['last-event-id'])).toEqual([undefined, '1', '2'])
    expect([...first.ofType('gap'), ...second.ofType('gap')]).toEqual([])
  })

  test('an event ID that no header can hold does not keep a tail from reconnecting', async () => {
    const feed = await httpServer((_request, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      if (feed.requests.length === 0) response.end('id: a\x01b\ndata: one\n\n')
      else response.write('data: two\n\n')
    })
    const { run, place } = await setUp('sse', { url: `${feed.origin}/feed` })
    const tail = startTail(run, place)
    await tail.shows(['one', 'two'])
    expect(tail.ofType('gap')).toHaveLength(1)
  })

  test('an event that never ends is refused, also with comments among its lines', async () => {
    const line = `data: ${'x'.repeat(2 ** 20)}\n: still here\n`
    const feed = await httpServer((_request, response) => {
      const lines = Array(LIMITS.bodyBytes / 2 ** 20 + 1).fill(line)
      Readable.from([...lines, '\n']).pipe(response.writeHead(200, { 'content-type': 'text/event-stream' }))
    })
    const { fails, place } = await setUp('sse', { url: `${feed.origin}/feed` })
    expect((await fails('messages.tail', { ...place, max: 1 })).message).toContain('does not end')
  })

  test('204 ends it, and a page or a redirect is refused', async () => {
    const { run, fails, connection, server } = await setUp('sse')
    expect((await run('messages.tail', { connection, destination: '/ended' })).notes).toEqual([
      expect.stringContaining('no more events'),
    ])
    expect((await fails('messages.tail', { connection, destination: '/page' })).message).toContain(
      'not an event stream',
    )
    expect((await fails('messages.tail', { connection, destination: '/moved' })).hint).toContain(
      'Redirects are not followed',
    )
    expect(server.requests).toHaveLength(3)
  })
})
