import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { awsClient } from '../brokers/clients/aws.ts'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { startFauxqs } from '../brokers/fauxqs.ts'
import { startProxy } from '../brokers/proxy.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { numbered } from '../support/names.ts'
import { program } from './program.ts'

const MESSAGES = 10_000
const FAULTS = [
  ...Array(13).fill('kill'),
  ...Array(7).fill('cut the source'),
  ...Array(7).fill('cut the target'),
  ...Array(3).fill('stop the target'),
]

test('a move of 10,000 through 30 faults loses none, and counts its possible duplicates', {
  timeout: 600_000,
}, async () => {
  const [source, target] = await Promise.all([startRabbitMq(), startRabbitMq()])
  const [toSource, toTarget] = await Promise.all(
    [source, target].map(({ port }) => startProxy(port, { latencyMs: 10 })),
  )
  const from = await rabbitMqClient(source)
  let to = await rabbitMqClient(target)
  onTestFinished(async () => {
    await Promise.all([from.close(), to.close(), toSource.stop(), toTarget.stop()])
    await Promise.all([source.stop(), target.stop()])
  })
  await from.createQueue('source')
  await to.createQueue('target')
  await from.send('source', numbered(MESSAGES))

  const { start } = program()
  const move = [
    'move',
    'source',
    'target',
    '-c',
    toSource.reroute(source.url),
    '--to',
    toTarget.reroute(target.url),
    '--json',
  ]
  const [order] = await fc.sample(fc.shuffledSubarray(FAULTS, { minLength: FAULTS.length }), { seed: 26, numRuns: 1 })
  const delays = await fc.sample(fc.integer({ min: 0, max: 120 }), { seed: 26, numRuns: FAULTS.length })
  const reports = []
  const allReturned = () =>
    expect.poll(async () => (await from.api('/connections')).length, { timeout: 30_000 }).toBeLessThanOrEqual(1)

  for (const [index, fault] of order.entries()) {
    const before = await to.ready('target')
    const { child, ended } = start([...move, '--rate', fault === 'stop the target' ? '100' : '600'])
    await expect.poll(() => to.ready('target'), { timeout: 30_000, interval: 20 }).toBeGreaterThan(before)
    await sleep(delays[index])
    if (fault === 'kill') child.kill('SIGKILL')
    if (fault === 'cut the source') toSource.cut()
    if (fault === 'cut the target') toTarget.cut()
    if (fault === 'stop the target') await target.halt()

    const { code, values } = await ended
    expect([fault, code]).toEqual([fault, fault === 'kill' ? null : 1])
    reports.push(...values())
    toSource.restore()
    toTarget.restore()
    if (fault === 'stop the target') {
      await target.resume()
      to = await rabbitMqClient(target)
    }
  }
  await allReturned()
  const last = await start(move).ended
  reports.push(...last.values())

  const arrived = (await to.drain('target')).map(({ content }) => content.toString())
  expect([last.code, await from.ready('source')]).toEqual([0, 0])
  expect(new Set(arrived)).toEqual(new Set(numbered(MESSAGES)))
  const counted = reports.reduce((sum, { possibleDuplicates }) => sum + possibleDuplicates, 0)
  console.log(`${arrived.length - MESSAGES} duplicates, and ${counted} reported as possible`)
  expect(arrived.length - MESSAGES).toBeLessThanOrEqual(counted)
  expect(counted).toBeLessThan(MESSAGES / 4)
})

test('after a crash, running an SQS move again waits for what the crash left hidden', async () => {
  const server = await startFauxqs()
  const aws = awsClient(server)
  onTestFinished(() => Promise.all([aws.close(), server.stop()]))
  await Promise.all(['source', 'target'].map((name) => aws.createQueue(name)))
  await aws.send('source', numbered(200))
  const { start, run } = program(server.env)
  const { child, ended } = start(['move', '-c', 'sqs', 'source', 'target', '--rate', '20'])
  await expect.poll(async () => (await aws.counts('target')).ready, { timeout: 30_000 }).toBeGreaterThan(2)
  child.kill('SIGKILL')
  await ended
  expect((await aws.counts('source')).inFlight).toBeGreaterThan(0)

  expect((await run(['move', '-c', 'sqs', 'source', 'target'])).code).toBe(0)
  expect(await aws.counts('source')).toEqual({ ready: 0, inFlight: 0 })
  expect(new Set((await aws.drain('target')).map(({ Body }) => Body))).toEqual(new Set(numbered(200)))
})
