import { expect, test } from 'vitest'
import { openCore, YES } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { setUp, drained } = sqsSuite()

const statuses = (steps) => steps.map(({ name, status }) => `${name} ${status}`)

test('it asks first where there are messages, and acknowledges only its own', async () => {
  const { run, fails, place, queue } = await setUp({ bodies: ['a', 'b'] })
  expect((await fails('connections.roundTrip', place)).question.points[0]).toContain('holds messages')
  expect(statuses(await run('connections.roundTrip', place, YES))).toEqual([
    'Publish passed',
    'Consume passed',
    'Redelivery passed',
    'Acknowledge passed',
  ])
  expect((await drained(queue)).sort()).toEqual(['a', 'b'])
})

test('on a topic it proves the tap and the webhook', async () => {
  const { run } = openCore()
  const { defaultDestination: destination } = (await run('connections.list')).find(
    ({ name }) => name === 'sandbox-topics',
  )
  expect(statuses(await run('connections.roundTrip', { connection: 'sandbox-topics', destination }, YES))).toEqual([
    'Publish passed',
    'Consume passed',
    'Redelivery not-tested',
    'Acknowledge not-tested',
    'Webhook passed',
  ])
})
