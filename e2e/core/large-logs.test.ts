import { expect, test } from 'vitest'
import { mockEndpoint, openCore } from './harness.ts'

/** A mock of a log, since these sizes would take a real broker minutes. */
function setUp(bodies) {
  const read = { count: 0 }
  const browse = {
    positioned: true,
    async *from(_start, _options, { signal }) {
      for (let at = 0; at < bodies.length && !signal.aborted; at += 10) {
        read.count += 10
        yield bodies.slice(at, at + 10).map((body, index) => ({
          body: Buffer.isBuffer(body) ? body : Buffer.from(body),
          position: String(at + index),
          headers: [],
          properties: [],
          native: {},
        }))
      }
    },
  }
  const place = { connection: 'kafka://127.0.0.1:1', destination: 'log' }
  return { ...openCore({ providers: { kafka: mockEndpoint({ kind: 'stream', browse }) } }), place, read }
}

test('a diagnosis stops peeking at 256 MiB, and says so', async () => {
  const { run, place, read } = setUp(Array(100).fill(Buffer.alloc(8 * 2 ** 20, 'x')))
  const { examined, skipped } = await run('diagnose.run', { ...place, peek: 100 })
  expect(examined).toBe(32)
  expect(skipped).toContainEqual({ check: 'later-messages', reason: expect.stringContaining('first 32 messages') })
  expect(read.count).toBeLessThan(100)
})

test('an id is followed past any number of longer ones, and too many sightings are said', async () => {
  const { run, place } = setUp([...Array(10_010).fill('{"id":"r-10"}'), '{"id":"r-1"}', 'Could not seat r-1.'])
  const { sightings } = await run('diagnose.follow', { id: 'r-1', places: [place], peek: 20_000 })
  expect(sightings.map(({ foundAt }) => foundAt)).toEqual(['json.id', 'body'])
  expect((await run('diagnose.follow', { id: 'r-10' })).notes).toEqual(['Only the first 1,000 sightings are shown.'])
})

test('an id is followed into bodies that the destination’s schema file decodes', async () => {
  const { run, place } = setUp([Buffer.from([0x0a, 3, ...Buffer.from('r-1')])])
  const decoder = { format: 'protobuf', schema: 'syntax = "proto3"; message Order { string id = 1; }' }
  await run('destinations.configure', { ...place, decoder })
  expect((await run('diagnose.follow', { id: 'r-1', places: [place] })).sightings).toMatchObject([
    { foundAt: 'json.id' },
  ])
})
