import { once } from 'node:events'
import { createServer } from 'node:net'
import { Reader, Writer } from '@platformatic/kafka'
import { expect, onTestFinished, test } from 'vitest'
import { Cluster } from './cluster.ts'
import { loadConfig } from './config.ts'
import { listTopics } from './describe.ts'

const [LIST_OFFSETS, METADATA, API_VERSIONS] = [2, 3, 18]
const LEADER_NOT_AVAILABLE = 5
/** Each partition's leader. A topic that is still being made has no partitions yet. */
const LEADERS = { healthy: [0, 0], leaderless: [0, -1], unborn: [] }

const list = (writer, items, write) => writer.appendArray(items, write, false, false)

const ANSWERS = {
  [API_VERSIONS]: (out) =>
    list(out.appendInt16(0), [LIST_OFFSETS, METADATA], (_, key) =>
      out.appendInt16(key).appendInt16(0).appendInt16(4),
    ).appendInt32(0),
  [METADATA](out) {
    list(out.appendInt32(0), [0], () => out.appendInt32(0).appendString('', false).appendInt32(0).appendInt16(-1))
    list(out.appendInt16(-1).appendInt32(0), Object.entries(LEADERS), (_, [name, leaders]) => {
      out.appendInt16(leaders.length > 0 ? 0 : LEADER_NOT_AVAILABLE).appendString(name, false)
      list(out.appendBoolean(false), [...leaders.entries()], (_, [index, leader]) => {
        out.appendInt16(leader < 0 ? LEADER_NOT_AVAILABLE : 0)
        out.appendInt32(index).appendInt32(leader).appendInt32(0).appendInt32(0)
      })
    })
  },
  /** Every partition runs from offset 2 to 7. */
  [LIST_OFFSETS](out, request) {
    const read = (each) => request.readArray(each, false, false)
    request.skip(5)
    const topics = read(() => [request.readString(false), read(() => [request.readInt32(), request.readInt64()])])
    list(out.appendInt32(0), topics, (_, [name, partitions]) =>
      list(out.appendString(name, false), partitions, (_, [index, time]) => {
        out.appendInt32(index).appendInt16(0).appendInt64(-1n)
        out.appendInt64(time === -1n ? 7n : 2n)
      }),
    )
  },
}

test('a partition without a leader costs only its own topic the count', async () => {
  const broker = createServer((socket) =>
    socket.on('data', (bytes) => {
      for (let rest = bytes; rest.length > 0; rest = rest.subarray(4 + rest.readInt32BE())) {
        const out = Writer.create().appendInt32(rest.readInt32BE(8))
        ANSWERS[rest.readInt16BE(4)](out, Reader.from(rest.subarray(14 + rest.readInt16BE(12))))
        socket.write(out.prependLength().buffer)
      }
    }),
  ).listen(0, '127.0.0.1')
  await once(broker, 'listening')
  const cluster = new Cluster(await loadConfig({ url: `kafka://127.0.0.1:${broker.address().port}` }))
  onTestFinished(() => cluster.close().then(() => void broker.close()))

  expect(await listTopics(cluster)).toMatchObject([
    { name: 'healthy', depth: 10, badges: ['2 partitions'] },
    { name: 'leaderless', depth: undefined, badges: ['2 partitions', 'no leader'] },
    { name: 'unborn', depth: undefined, badges: ['no leader'] },
  ])
})
