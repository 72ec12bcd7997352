import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { numbered } from '../../support/names.ts'
import { sqsSuite } from './suite.ts'

const { aws, setUp, drained } = sqsSuite()

async function handler(answer) {
  const received = []
  const http = createServer(async (request, response) => {
    received.push(JSON.parse(await text(request)))
    const [status, body, headers] = answer(received.at(-1))
    response.writeHead(status, headers).end(body)
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => void http.close())
  return { received, postTo: `http://127.0.0.1:${http.address().port}/` }
}
const watchOnce = async (run, input) => {
  const ticks = []
  await run(
    'watches.run',
    { ticks: 1, waitSeconds: 0, ...input },
    { write: async () => undefined, onProgress: ({ tick }) => tick && ticks.push(tick) },
  )
  return ticks
}

test('only a 2xx acknowledges, and the handler sees no handle', async () => {
  const { run, place, queue } = await setUp({ bodies: ['good', 'bad', 'moved'] })
  const { received, postTo } = await handler(({ body }) => [
    { good: 204, bad: 500, moved: 302 }[body],
    body === 'bad' ? 'boom' : undefined,
  ])
  const [tick] = await watchOnce(run, { ...place, postTo })
  expect(tick.results.map(({ answer, outcome }) => `${answer} ${outcome}`).sort()).toEqual([
    '204 acknowledged',
    '302 released',
    '500 boom released',
  ])
  expect(received[0].handle.value).toBe('••••')
  expect((await drained(queue)).sort()).toEqual(['bad', 'moved'])
})

test('a Lambda batch is posted as one event, and its listed failures stay', async () => {
  const { run, place, queue } = await setUp({ bodies: ['good', 'bad'] })
  const failures = ({ Records }) =>
    Records.filter(({ body }) => body === 'bad').map(({ messageId }) => ({ itemIdentifier: messageId }))
  const { received, postTo } = await handler((event) => [200, JSON.stringify({ batchItemFailures: failures(event) })])
  await watchOnce(run, { ...place, postTo, shape: 'lambda' })
  expect([received.length, await drained(queue)]).toEqual([1, ['bad']])
})

test.each([
  ['{"errorType":"Error","errorMessage":"boom","trace":[]}'],
  ['Task timed out after 3.00 seconds'],
  ['{}', { 'X-Amz-Function-Error': 'Unhandled' }],
  ['{"batchItemFailures":[{"itemIdentifier":"not-in-this-batch"}]}'],
  ['{"batchItemFailures":[{"messageId":"wrong-key"}]}'],
])('a Lambda failure that comes with a 200 deletes nothing: %s', async (body, headers) => {
  const { run, place, queue } = await setUp({ bodies: ['a', 'b'] })
  const { postTo } = await handler(() => [200, body, headers])
  await watchOnce(run, { ...place, postTo, shape: 'lambda' })
  expect((await drained(queue)).sort()).toEqual(['a', 'b'])
})

test('by default it deletes nothing, an empty poll is no error, and "leave" lets the timeout run', async () => {
  const { run, client, place, queue } = await setUp()
  expect(await watchOnce(run, place)).toEqual([{ at: expect.any(Number), received: 0, results: [] }])
  await aws.send(queue, numbered(12))
  expect(await watchOnce(run, { ...place, maxPerTick: 7, batchSize: 3 })).toMatchObject([{ received: 7 }])
  expect(await aws.counts(queue)).toEqual({ ready: 12, inFlight: 0 })
  await watchOnce(run, { ...place, outcome: 'leave' })
  await client.close()
  expect(await aws.counts(queue)).toEqual({ ready: 2, inFlight: 10 })
})

test('a watch posts only to this machine, and never starts with the app on production', async () => {
  const { fails, place } = await setUp({ connection: { environment: 'production' } })
  expect((await fails('watches.save', { ...place, name: 'w', postTo: 'https://handler.invalid/' })).message).toContain(
    'on this machine',
  )
  expect((await fails('watches.save', { ...place, name: 'w', startWithApp: true })).message).toContain('production')
})
