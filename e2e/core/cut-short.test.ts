import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mockEndpoint, openCore } from './harness.ts'

/** A mock of a broker that holds 450 messages and shows 400, which the ActiveMQ under test never does. */
const endpoint = {
  kind: 'queue',
  stats: async () => ({ depth: 450 }),
  browse: {
    positioned: false,
    async *from(_start, _options, ctx) {
      yield Array.from({ length: 400 }, () => ({ body: Buffer.from('x'), headers: [], properties: [], native: {} }))
      ctx.cutShort('The broker showed 400 of 450.')
    },
  },
}

test('a browse that the broker cuts short says so on the list, the search and the export', async () => {
  const { run, capture, home } = openCore({ providers: { activemq: mockEndpoint(endpoint) } })
  const place = { connection: 'stomp://127.0.0.1:1', destination: 'q' }
  const says = expect.stringContaining('400 of 450')
  const file = join(home, 'out.ndjson')

  const listed = await capture('messages.peek', place, { max: 1_000 })
  expect((await run('captures.rows', { capture: listed.capture, offset: 0, count: 1 })).cutShort).toEqual(says)
  expect(
    (await run('captures.export', { selection: { capture: listed.capture }, file, format: 'ndjson' })).cutShort,
  ).toEqual(says)
  expect((await capture('messages.peek', place, { where: 'needle' })).result).toMatchObject({
    stopped: 'cut-short',
    summary: says,
  })
  expect(await run('transfer.export', { ...place, file, format: 'ndjson' })).toMatchObject({
    stopped: 'cut-short',
    summary: says,
  })
})
