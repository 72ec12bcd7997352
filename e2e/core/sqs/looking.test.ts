import { expect, test } from 'vitest'
import { numbered } from '../../support/names.ts'
import { RISK, YES } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { aws, setUp, drained } = sqsSuite()

test('opening receives nothing, a risky peek waits for a yes, and it asks again near the limit', async () => {
  const { run, fails, capture, place, queue, deadLetters } = await setUp({ bodies: ['look-only'], maxReceives: 3 })
  await run('destinations.open', place)
  await run('destinations.describe', place)
  const write = async () => undefined
  expect((await fails('messages.peek', place, { write, ...YES })).question).toEqual({
    kind: 'risk',
    deliveryLimit: 3,
  })

  expect((await (await capture('messages.peek', place, {}, RISK)).rows())[0]).toMatchObject({
    preview: 'look-only',
    receiveCount: 1,
  })
  expect(await aws.counts(queue)).toEqual({ ready: 1, inFlight: 0 })
  await capture('messages.peek', place)
  expect((await fails('messages.peek', place, { write })).question).toEqual({
    kind: 'risk',
    deliveryLimit: 3,
    highestSeen: 2,
  })
  expect((await aws.counts(deadLetters)).ready).toBe(0)
})

test('a filtered peek receives each message once, and says how far it got', async () => {
  const { capture, place, queue } = await setUp({ bodies: numbered(250) })
  const { result } = await capture('messages.peek', place, { where: 'm25' })
  expect(result).toMatchObject({ delivered: 1, examined: 250, about: 250, stopped: 'end' })
  expect(new Set((await aws.drain(queue)).map(({ Attributes }) => Attributes.ApproximateReceiveCount))).toEqual(
    new Set(['2']),
  )
})

test('a capture is filtered, sorted and validated without another receive', async () => {
  const bodies = [10, 9, 100, 'x'].map((n) => JSON.stringify({ n }))
  const { run, capture, place } = await setUp({ bodies })
  const { capture: id } = await capture('messages.peek', place)
  const cells = async () =>
    (await run('captures.rows', { capture: id, offset: 0, count: 10, columns: ['json.n'] })).rows.map(
      ({ cells }) => cells[0],
    )
  await run('captures.view', { capture: id, where: 'json.n > 0', sort: { path: 'json.n', descending: true } })
  expect(await cells()).toEqual(['100', '10', '9'])
  await run('destinations.configure', { ...place, schema: '{"properties":{"n":{"type":"number"}}}' })
  await run('captures.view', { capture: id, onlyInvalid: true })
  expect(await cells()).toEqual(['x'])
  expect(
    (await run('captures.histogram', { capture: id, buckets: 5 })).counts.reduce((sum, count) => sum + count),
  ).toBe(4)
})

test('a peeked row is deleted, and one that has gone is reported', async () => {
  const { run, capture, place, queue } = await setUp({ bodies: ['a', 'b', 'c'] })
  const { capture: id, rows } = await capture('messages.peek', place)
  const selection = async (body) => ({
    capture: id,
    rows: [(await rows()).find(({ preview }) => preview === body).row],
  })
  expect(await run('messages.delete', { ...place, selection: await selection('b') })).toMatchObject({
    deleted: 1,
    failed: 0,
  })
  expect((await drained(queue)).sort()).toEqual(['a', 'c'])
  expect(await run('messages.delete', { ...place, selection: await selection('a') })).toMatchObject({
    deleted: 0,
    notes: [expect.stringContaining('no longer there')],
  })
})
