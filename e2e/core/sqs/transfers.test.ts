import { expect, test } from 'vitest'
import { numbered, uniqueName } from '../../support/names.ts'
import { YES } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { server, aws, setUp, drained, sendToGroups, failOnce } = sqsSuite()

test('FIFO groups keep their order, and a recently seen deduplication id swallows nothing', async () => {
  const { run, connection, queue, deadLetters } = await setUp({ fifo: true, maxReceives: 5 })
  await sendToGroups(queue, [['a1', 'acct-a']])
  await aws.drain(queue)
  const later = numbered(25, 'a2-')
  await sendToGroups(deadLetters, [['a1', 'acct-a'], ['b1', 'acct-b'], ...later.map((body) => [body, 'acct-a'])])
  expect(await run('transfer.redrive', { connection, destination: deadLetters }, YES)).toMatchObject({
    sent: 27,
    removed: 27,
    failed: 0,
  })
  const groups = Object.groupBy(await aws.drain(queue), ({ Attributes }) => Attributes.MessageGroupId)
  expect([groups['acct-a'].map(({ Body }) => Body), groups['acct-b'].length]).toEqual([['a1', ...later], 1])
})

test('FIFO messages behind one that stays are reported as unreachable', async () => {
  const { run, connection, place, queue } = await setUp({ fifo: true })
  const target = (await aws.createQueue(`${uniqueName('t')}.fifo`)).name
  await sendToGroups(queue, [['stays', 'g'], ...numbered(30, 'go').map((body) => [body, 'g'])])
  const report = await run(
    'transfer.move',
    { ...place, target: { connection, destination: target }, where: 'body startsWith "go"' },
    YES,
  )
  expect(report).toMatchObject({ incomplete: true, summary: expect.stringContaining('could not be reached') })
  expect((await drained(queue)).length + (await drained(target)).length).toBe(31)
})

test('a dry run sends nothing, and a move to the same queue ends', async () => {
  const { run, place, queue } = await setUp({ bodies: numbered(45) })
  expect(await run('transfer.move', { ...place, target: place, where: 'm01', dryRun: true })).toMatchObject({
    matched: 10,
    sent: 0,
  })
  expect(await run('transfer.move', { ...place, target: place })).toMatchObject({ sent: 45, removed: 45 })
  expect((await drained(queue)).sort()).toEqual(numbered(45))
})

test('edit and redrive removes the original, and a message that dies again is shown', async () => {
  const { run, capture, connection, queue, deadLetters } = await setUp({
    bodies: ['{"v":1,"id":9007199254740993}', '{"poison":true}'],
    maxReceives: 1,
  })
  const die = async () => {
    await failOnce(queue)
    await failOnce(queue)
  }
  await die()
  const place = { connection, destination: deadLetters }
  const peeked = await capture('messages.peek', place)
  const { row } = (await peeked.rows()).find(({ preview }) => preview.includes('"v"'))
  await run('transfer.redrive', {
    ...place,
    selection: { capture: peeked.capture, rows: [row] },
    edit: { set: [{ path: 'json.v', value: '2' }] },
  })
  expect(await drained(queue)).toEqual(['{"v":2,"id":9007199254740993}'])
  expect((await run('journal.list'))[0].count).toBe(1)

  await run('transfer.redrive', place)
  await die()
  const again = await capture('messages.peek', place)
  expect((await again.rows()).map(({ flags }) => flags.includes('died-again'))).toEqual([true])
  const diagnosis = await run('diagnose.run', { ...place, capture: again.capture })
  expect(diagnosis.findings.map(({ check }) => check)).toEqual(['died-again'])
  expect(diagnosis.deadLetterGroups).toMatchObject([{ origin: queue, count: 1, rows: [0] }])
})

test('an envelope replayed to its topic is never wrapped twice, while a move leaves it alone', async () => {
  const { run, save, capture, connection, place, queue } = await setUp()
  const topic = uniqueName('orders')
  const { TopicArn } = await aws.sns.createTopic({ Name: topic })
  await aws.sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: (await aws.attributes(queue)).QueueArn })
  await aws.sns.publish({
    TopicArn,
    Message: '{"id":9007199254740993}',
    MessageAttributes: { tier: { DataType: 'String', StringValue: 'gold' } },
  })
  const target = { connection: await save('sns', server.settings), destination: topic }
  for (let round = 0; round < 3; round++) {
    const { capture: id, leases } = await capture('messages.receive', place, { max: 1, waitSeconds: 5 })
    await run('transfer.replay', { ...target, selection: { capture: id } })
    await run('leases.settle', { leases, outcome: 'ack' })
  }
  const other = (await aws.createQueue(uniqueName('t'))).name
  await run('transfer.move', { ...place, target: { connection, destination: other } })
  expect((await drained(other)).map((body) => JSON.parse(body))).toMatchObject([
    { Message: '{"id":9007199254740993}', MessageAttributes: { tier: { Type: 'String', Value: 'gold' } } },
  ])
})

test('a move to a topic that nobody subscribes to is refused', async () => {
  const { fails, save, place, queue } = await setUp({ bodies: ['keep-me'] })
  const destination = uniqueName('unheard')
  await aws.sns.createTopic({ Name: destination })
  const target = { connection: await save('sns', server.settings), destination }
  expect((await fails('transfer.move', { ...place, target }, YES)).code).toBe('unroutable')
  expect(await drained(queue)).toEqual(['keep-me'])
})

test('a collection is replayed with a fresh id in each copy', async () => {
  const { run, capture, place, queue } = await setUp({ bodies: ['{"id":"r-1","n":1.50}'] })
  await run('collections.save', {
    name: '../smoke test',
    selection: { capture: (await capture('messages.peek', place)).capture },
  })
  expect(await run('collections.list')).toMatchObject([{ name: '../smoke test', count: 1 }])
  await aws.drain(queue)
  await run('transfer.replay', {
    ...place,
    collection: '../smoke test',
    repeat: 3,
    perSecond: 50,
    edit: { set: [{ path: 'json.id', value: 'r-{{n}}' }] },
  })
  expect((await drained(queue)).sort()).toEqual([1, 2, 3].map((n) => `{"id":"r-${n}","n":1.50}`))
})
