import { expect, test } from 'vitest'
import { RISK } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { aws, setUp, failOnce } = sqsSuite()

const checks = async (run, input) => (await run('diagnose.run', input, RISK)).findings.map(({ check }) => check)
const json = (...values) => values.map((value) => JSON.stringify(value))

test('a healthy queue yields nothing, however often we ourselves have peeked', async () => {
  const { run, capture, place } = await setUp({ bodies: json({ id: 1 }, { id: 2 }, {}, {}), maxReceives: 10 })
  for (let round = 0; round < 6; round++) await capture('messages.peek', place, {}, RISK)
  const diagnosis = await run('diagnose.run', { ...place, peek: 10, businessKey: 'json.id' })
  expect(diagnosis).toMatchObject({ findings: [], examined: 4 })
  expect(diagnosis.skipped.map(({ check }) => check)).toContain('no-consumer')
})

test('it receives nothing by itself', async () => {
  const { run, place, queue } = await setUp({ bodies: ['x'] })
  await run('diagnose.run', place)
  expect((await aws.drain(queue))[0].Attributes.ApproximateReceiveCount).toBe('1')
})

test('a redelivery is told from a producer’s duplicate, and the report holds no body', async () => {
  const { run, place, queue } = await setUp({
    bodies: json({ id: 'again', email: 'private@example.com' }),
    maxReceives: 10,
  })
  await failOnce(queue)
  await failOnce(queue)
  await aws.send(queue, json({ id: 'twice', at: 1 }, { id: 'twice', at: 2 }))
  const { findings, report } = await run(
    'diagnose.run',
    { ...place, peek: 10, businessKey: 'json.id', processingSeconds: 45 },
    RISK,
  )
  expect(findings.find(({ check }) => check === 'redelivery')).toMatchObject({
    evidence: [expect.stringContaining('2 times')],
    nextStep: expect.stringContaining('(30 s)'),
  })
  expect(findings.find(({ check }) => check === 'producer-duplicate').evidence).toEqual([
    expect.stringContaining('twice in 2 messages'),
  ])
  expect(report).not.toContain('private@example.com')
})

test('a double subscription is not blamed on the producer', async () => {
  const envelope = { Type: 'Notification', MessageId: 'n-1', TopicArn: 'arn:t', Message: '{"id":1}' }
  const { run, place } = await setUp({ bodies: json(envelope, envelope) })
  expect(await checks(run, { ...place, peek: 10, businessKey: 'json.id' })).toEqual(['double-subscription'])
})

test('delayed messages and another consumer are found', async () => {
  const delayed = await setUp()
  await aws.send(delayed.queue, ['later'], { DelaySeconds: 600 })
  expect(await checks(delayed.run, delayed.place)).toEqual(['delayed'])

  const taken = await setUp({ bodies: ['x'] })
  await aws.sqs.receiveMessage({ QueueUrl: await aws.urlOf(taken.queue) })
  expect(await checks(taken.run, { ...taken.place, peek: 10 })).toContain('another-consumer')
})

test('one id is followed across queues, and a longer id is not mistaken for it', async () => {
  const { run, connection, place, queue, deadLetters } = await setUp({
    bodies: json({ order: { id: 'r-1' } }, { order: { id: 'r-10' } }),
    maxReceives: 9,
  })
  await aws.send(deadLetters, ['x'], { MessageAttributes: { trace: { DataType: 'String', StringValue: 'r-1' } } })
  const { sightings } = await run(
    'diagnose.follow',
    { id: 'r-1', places: [place, { connection, destination: deadLetters }] },
    RISK,
  )
  expect(sightings.map(({ destination, foundAt }) => [destination, foundAt])).toEqual([
    [queue, 'json.order.id'],
    [deadLetters, 'headers.trace'],
  ])
  await aws.drain(queue)
  const later = await run('diagnose.follow', { id: 'r-1', places: [place] }, RISK)
  expect(later.sightings.map(({ destination }) => destination)).toEqual([deadLetters])
})
